---
- name: Reconcile passwords and accounts
  pxc.k8s.cluster_component:
    component: users
    clusters: "{{ users_clusters }}"
  when: users_clusters | length > 0
