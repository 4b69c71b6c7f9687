---
- name: Reconcile monitoring
  pxc.k8s.cluster_component:
    component: monitoring
    clusters: "{{ monitoring_clusters }}"
  when: monitoring_clusters | length > 0
