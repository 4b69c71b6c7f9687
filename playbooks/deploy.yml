---
- name: Deploy Galera clusters
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Open the deployment
      ansible.builtin.import_role:
        name: pxc.k8s.resources

    # Included, not imported, so that a settled cluster does not pay for loading them.
    - name: Run the roles that have work
      ansible.builtin.include_role:
        name: "pxc.k8s.{{ __deploy_role }}"
      loop: "{{ __resources_applied['due'] | list }}"
      loop_control:
        loop_var: __deploy_role

    - name: Close the deployment
      ansible.builtin.include_role:
        name: pxc.k8s.settle
      when: __resources_applied['unsettled'] != []
