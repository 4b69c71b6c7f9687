---
- name: Render the objects of Galera clusters
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  tasks:
    - name: Write the objects as YAML
      pxc.k8s.cluster_render:
        definition: "{{ query('pxc.k8s.definition', 'pxc_cr') }}"
        namespace: "{{ pxc_namespace | default(omit) }}"
        dest: "{{ pxc_output | default(omit) }}"
        cert_manager: "{{ pxc_cert_manager | default(omit) }}"
