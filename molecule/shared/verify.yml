---
- name: Verify
  ansible.builtin.import_playbook: ../../examples/write_and_read.yml
