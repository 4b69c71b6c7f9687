---
- name: Reconcile configuration
  pxc.k8s.cluster_component:
    component: config_maps
    clusters: "{{ config_maps_clusters }}"
  when: config_maps_clusters | length > 0
