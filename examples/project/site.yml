---
- name: Deploy the clusters
  ansible.builtin.import_playbook: pxc.k8s.deploy
  vars:
    pxc_hosts: databases

- name: Tell where the shop's database is
  hosts: databases
  gather_facts: false
  tasks:
    - name: Ask for the endpoints
      pxc.k8s.connection_info:
        name: "{{ pxc_name }}"
        namespace: "{{ pxc_namespace }}"
      register: database
      when: not ansible_check_mode

    - name: Show them
      ansible.builtin.debug:
        msg: "Write to {{ database.host }}, read from {{ database.read_host }}"
      when: not ansible_check_mode
