---
- name: Reconcile the Galera members
  pxc.k8s.cluster_component:
    component: pxc
    clusters: "{{ pxc_clusters }}"
    fail_if_blocked: "{{ pxc_fail_if_blocked }}"
  when: pxc_clusters | length > 0
  tags: [pxc]
