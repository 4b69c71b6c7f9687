---
- name: Install, upgrade or remove the operator
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  roles:
    - pxc.k8s.operator
