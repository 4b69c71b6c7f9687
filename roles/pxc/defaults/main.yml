---
pxc_clusters: "{{ __resources_applied['due']['pxc'] | default([]) }}"
