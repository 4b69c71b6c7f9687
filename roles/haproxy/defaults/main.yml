---
haproxy_clusters: "{{ __resources_applied['due']['haproxy'] | default([]) }}"
