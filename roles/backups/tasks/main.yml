---
- name: Reconcile backups
  pxc.k8s.cluster_component:
    component: backups
    clusters: "{{ backups_clusters }}"
  when: backups_clusters | length > 0
