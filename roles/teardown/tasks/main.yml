---
- name: Tear the cluster down
  pxc.k8s.cluster_teardown:
    name: "{{ pxc_name }}"
    namespace: "{{ pxc_namespace | default(omit) }}"
    delete_data: "{{ pxc_delete_data | default(omit) }}"
    timeout: "{{ pxc_timeout | default(omit) }}"
