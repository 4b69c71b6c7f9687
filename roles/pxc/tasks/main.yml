---
- name: Reconcile the Galera members
  pxc.k8s.cluster_component:
    component: pxc
    clusters: "{{ pxc_clusters }}"
  when: pxc_clusters | length > 0
