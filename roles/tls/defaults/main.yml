---
tls_clusters: "{{ __resources_applied['due']['tls'] | default([]) }}"
