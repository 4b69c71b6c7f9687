---
proxysql_clusters: "{{ __resources_applied['due']['proxysql'] | default([]) }}"
