---
- name: Reconcile certificates
  pxc.k8s.cluster_component:
    component: tls
    clusters: "{{ tls_clusters }}"
  when: tls_clusters | length > 0
