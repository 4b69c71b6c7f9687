---
- name: Prove that a backup can be restored
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  tasks:
    - name: Restore the backup onto a scratch volume, and check it
      pxc.k8s.drill:
        name: "{{ pxc_name }}"
        namespace: "{{ pxc_namespace | default(omit) }}"
        backup: "{{ pxc_backup | default(omit) }}"
        query: "{{ pxc_query | default(omit) }}"
        timeout: "{{ pxc_timeout | default(omit) }}"
