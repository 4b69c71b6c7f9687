---
- name: Reconcile HAProxy
  pxc.k8s.cluster_component:
    component: haproxy
    clusters: "{{ haproxy_clusters }}"
    fail_if_blocked: "{{ haproxy_fail_if_blocked }}"
  when: haproxy_clusters | length > 0
  tags: [haproxy]
