---
- name: Validate and apply the resources
  pxc.k8s.cluster:
    definition: "{{ pxc_cr | default(omit) }}"
    name: "{{ omit if pxc_cr is defined else pxc_name | default(omit) }}"
    namespace: "{{ pxc_namespace | default(omit) }}"
  register: __resources_applied
