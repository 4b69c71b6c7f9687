---
- name: Reconcile configuration
  pxc.k8s.cluster_component:
    component: config_maps
    clusters: "{{ config_maps_clusters }}"
    fail_if_blocked: "{{ config_maps_fail_if_blocked }}"
  when: config_maps_clusters | length > 0
  tags: [config_maps]
