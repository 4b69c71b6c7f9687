---
monitoring_clusters: "{{ __resources_applied['due']['monitoring'] | default([]) }}"
