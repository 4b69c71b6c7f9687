---
- name: Reconcile backups
  pxc.k8s.cluster_component:
    component: backups
    clusters: "{{ backups_clusters }}"
    fail_if_blocked: "{{ backups_fail_if_blocked }}"
  when: backups_clusters | length > 0
  tags: [backups]
