---
# What watches.yaml runs: the roles of `deploy`, on the stored resource, without waiting for pods.
- name: Reconcile a Galera cluster for the operator
  hosts: localhost
  gather_facts: false
  # The runtime points these at its proxy, whose cache can be older than our own last write.
  environment:
    KUBECONFIG: ""
    K8S_AUTH_KUBECONFIG: ""
  vars:
    pxc_namespace: "{{ ansible_operator_meta['namespace'] }}"
    pxc_patience: 3
    pxc_timeout: 30
  tasks:
    # The runtime repeats a failed run at once, even a rescued one. The watcher backs off instead.
    - name: Run the roles  # noqa: ignore-errors
      ignore_errors: true
      block:
        - name: Open the run
          ansible.builtin.import_role:
            name: pxc.k8s.resources

        - name: Run the roles that have work
          ansible.builtin.include_role:
            name: "pxc.k8s.{{ __run_role }}"
          vars:
            __deploy_clusters: "{{ __resources_applied['due'][__run_role] }}"
            __deploy_alone: false
          loop: "{{ __resources_applied['due'] | default({}) | list }}"
          loop_control:
            loop_var: __run_role

        - name: Close the run
          ansible.builtin.include_role:
            name: pxc.k8s.settle
          vars:
            __deploy_clusters: "{{ __resources_applied['unsettled'] }}"
          when: __resources_applied['unsettled'] | default([]) | length > 0

    - name: Hand the resource back to the watcher
      pxc.k8s.operator_unmark:
        kind: "{{ pxc_kind }}"
        name: "{{ ansible_operator_meta['name'] }}"
        namespace: "{{ pxc_namespace }}"
