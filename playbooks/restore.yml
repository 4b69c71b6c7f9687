---
- name: Restore a Galera cluster from a backup
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  tasks:
    - name: Refuse unknown variables
      ansible.builtin.import_tasks: tasks/known_variables.yml

    - name: Restore the backup
      pxc.k8s.restore:
        name: "{{ pxc_name }}"
        namespace: "{{ pxc_namespace | default(omit) }}"
        backup: "{{ pxc_backup | default(omit) }}"
        backup_source: "{{ pxc_backup_source | default(omit) }}"
        replay_until: "{{ pxc_until | string if pxc_until is defined else omit }}"
        skip: "{{ pxc_skip | default(omit) }}"
        binlog_source: "{{ pxc_binlog_source | default(omit) }}"
        unsafe_pitr: "{{ pxc_unsafe_pitr | default(omit) }}"
        accept_damage: "{{ pxc_accept_damage | default(omit) }}"
        restore: "{{ pxc_restore | default(omit) }}"
        wait: "{{ pxc_wait | default(omit) }}"
        timeout: "{{ pxc_timeout | default(omit) }}"
