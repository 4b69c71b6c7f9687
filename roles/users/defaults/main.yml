---
users_clusters: "{{ __resources_applied['due']['users'] | default([]) }}"
