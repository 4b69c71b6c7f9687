---
users_clusters: >-
  {{ __deploy_clusters if __deploy_clusters is defined else __resources_applied | default({})
     | pxc.k8s.role_clusters(pxc_name | default(''), pxc_namespace | default('')) }}
users_fail_if_blocked: "{{ __deploy_alone | default(true) }}"
