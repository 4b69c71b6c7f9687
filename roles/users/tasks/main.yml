---
- name: Reconcile passwords and accounts
  pxc.k8s.cluster_component:
    component: users
    clusters: "{{ users_clusters }}"
    fail_if_blocked: "{{ users_fail_if_blocked }}"
  when: users_clusters | length > 0
  tags: [users]
