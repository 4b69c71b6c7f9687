---
- name: Clean up
  hosts: localhost
  gather_facts: false
  roles:
    - role: pxc.k8s.teardown
      pxc_delete_data: true
