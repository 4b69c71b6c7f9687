---
- name: Back up a Galera cluster
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  tasks:
    - name: Refuse unknown variables
      ansible.builtin.import_tasks: tasks/known_variables.yml

    - name: Take the backup, or delete it
      pxc.k8s.backup:
        name: "{{ pxc_name }}"
        namespace: "{{ pxc_namespace | default(omit) }}"
        storage: "{{ pxc_storage | default(omit) }}"
        backup: "{{ pxc_backup | default(omit) }}"
        state: "{{ pxc_backup_state | default(omit) }}"
        delete_data: "{{ pxc_delete_data | default(omit) }}"
        wait: "{{ pxc_wait | default(omit) }}"
        timeout: "{{ pxc_timeout | default(omit) }}"
