---
- name: Render the objects of Galera clusters
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write the objects as YAML
      pxc.k8s.cluster_render:
        definition: "{{ pxc_cr | default(omit) }}"
        namespace: "{{ pxc_namespace | default(omit) }}"
        dest: "{{ pxc_output | default(omit) }}"
        cert_manager: "{{ pxc_cert_manager | default(omit) }}"
