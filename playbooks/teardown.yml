---
- name: Tear down a Galera cluster
  hosts: localhost
  gather_facts: false
  roles:
    - pxc.k8s.teardown
