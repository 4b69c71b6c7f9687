---
backups_clusters: "{{ __resources_applied['due']['backups'] | default([]) }}"
