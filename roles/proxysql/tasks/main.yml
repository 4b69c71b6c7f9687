---
- name: Reconcile ProxySQL
  pxc.k8s.cluster_component:
    component: proxysql
    clusters: "{{ proxysql_clusters }}"
    fail_if_blocked: "{{ proxysql_fail_if_blocked }}"
  when: proxysql_clusters | length > 0
  tags: [proxysql]
