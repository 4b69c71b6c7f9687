---
- name: Reconcile restores
  pxc.k8s.cluster_component:
    component: restore
    clusters: "{{ restore_clusters }}"
  when: restore_clusters | length > 0
