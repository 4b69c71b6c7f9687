---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the lab
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab, up]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true
