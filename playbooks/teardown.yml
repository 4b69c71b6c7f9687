---
- name: Tear down a Galera cluster
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  pre_tasks:
    - name: Refuse unknown variables
      ansible.builtin.import_tasks: tasks/known_variables.yml
  roles:
    - pxc.k8s.teardown
