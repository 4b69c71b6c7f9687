---
- name: Wait until the clusters are settled
  pxc.k8s.cluster_settle:
    clusters: "{{ settle_clusters }}"
    wait: "{{ pxc_wait | default(omit) }}"
    timeout: "{{ pxc_timeout | default(omit) }}"
    patience: "{{ pxc_patience | default(omit) }}"
  when: settle_clusters | length > 0
  tags: [settle]
