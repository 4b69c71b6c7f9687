---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Delete the kind cluster
      ansible.builtin.command: kind delete cluster --name=pxc-k8s
      changed_when: true

    - name: Delete its kubeconfig
      ansible.builtin.file:
        path: "{{ lookup('ansible.builtin.env', 'KUBECONFIG') }}"
        state: absent
