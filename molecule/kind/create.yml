---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write the demo without its images, so that Percona's apply
      ansible.builtin.copy:
        dest: "{{ pxc_cr }}"
        content: "{{ demo | regex_replace('(?m)^ +image: .*\n', '') }}"
        mode: "0644"
      vars:
        demo: "{{ lookup('ansible.builtin.file', playbook_dir ~ '/../../examples/demo.yaml') }}"

    - name: Start kind, with a node for each member
      ansible.builtin.command:
        cmd: kind create cluster --name=pxc-k8s --config=- --wait=5m
        stdin: |
          kind: Cluster
          apiVersion: kind.x-k8s.io/v1alpha4
          nodes: [{role: control-plane}, {role: worker}, {role: worker}, {role: worker}]
        creates: "{{ lookup('ansible.builtin.env', 'KUBECONFIG') }}"
