---
- name: Show a Galera cluster
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  tasks:
    - name: Look at the cluster
      pxc.k8s.cluster_info:
        name: "{{ pxc_name }}"
        namespace: "{{ pxc_namespace | default(omit) }}"
        show: true
        must_serve: true
