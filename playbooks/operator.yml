---
- name: Install, upgrade or remove the operator
  hosts: localhost
  gather_facts: false
  roles:
    - pxc.k8s.operator
