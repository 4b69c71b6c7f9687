---
- name: Reconcile ProxySQL
  pxc.k8s.cluster_component:
    component: proxysql
    clusters: "{{ proxysql_clusters }}"
  when: proxysql_clusters | length > 0
