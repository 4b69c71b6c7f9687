---
- name: Reconcile HAProxy
  pxc.k8s.cluster_component:
    component: haproxy
    clusters: "{{ haproxy_clusters }}"
  when: haproxy_clusters | length > 0
