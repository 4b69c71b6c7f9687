---
config_maps_clusters: "{{ __resources_applied['due']['config_maps'] | default([]) }}"
