---
- name: Reconcile restores
  pxc.k8s.cluster_component:
    component: restore
    clusters: "{{ restore_clusters }}"
    fail_if_blocked: "{{ restore_fail_if_blocked }}"
  when: restore_clusters | length > 0
  tags: [restore]
