---
- name: Reconcile certificates
  pxc.k8s.cluster_component:
    component: tls
    clusters: "{{ tls_clusters }}"
    fail_if_blocked: "{{ tls_fail_if_blocked }}"
  when: tls_clusters | length > 0
  tags: [tls]
