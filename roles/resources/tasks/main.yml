---
- name: Validate and apply the resources
  pxc.k8s.cluster:
    definition: "{{ query('pxc.k8s.definition', 'pxc_cr') }}"
    name: "{{ pxc_name | default(omit) }}"
    namespace: "{{ pxc_namespace | default(omit) }}"
  register: __resources_applied
  tags: [resources]
