---
restore_clusters: "{{ __resources_applied['due']['restore'] | default([]) }}"
