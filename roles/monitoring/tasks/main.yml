---
- name: Reconcile monitoring
  pxc.k8s.cluster_component:
    component: monitoring
    clusters: "{{ monitoring_clusters }}"
    fail_if_blocked: "{{ monitoring_fail_if_blocked }}"
  when: monitoring_clusters | length > 0
  tags: [monitoring]
