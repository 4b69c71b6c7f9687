---
- name: Wait until the clusters are settled
  pxc.k8s.cluster_settle:
    clusters: "{{ __resources_applied['unsettled'] }}"
    wait: "{{ pxc_wait | default(omit) }}"
    timeout: "{{ pxc_timeout | default(omit) }}"
    patience: "{{ pxc_patience | default(omit) }}"
  when: __resources_applied['unsettled'] | length > 0
