---
- name: Converge
  ansible.builtin.import_playbook: pxc.k8s.deploy
