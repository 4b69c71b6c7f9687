---
- name: Deploy Galera clusters
  hosts: "{{ pxc_hosts | default('localhost') }}"
  gather_facts: false
  vars:
    __deploy_components:
      [restore, config_maps, users, tls, pxc, haproxy, proxysql, backups, monitoring]
    # `settle` runs every component, so it is left out when the tags leave one out.
    __deploy_in_part: >-
      {{ ansible_skip_tags | intersect(__deploy_components + ['settle']) != [] or
         (ansible_run_tags | intersect(__deploy_components) != [] and
          ansible_run_tags | intersect(['all', 'settle']) == []) }}
    # --skip-tags drops a task that has any of its tags, so these follow the command line.
    __deploy_tags: "{{ (__deploy_components + ['settle']) | difference(ansible_skip_tags) }}"
  tasks:
    - name: Open the deployment
      ansible.builtin.import_role:
        name: pxc.k8s.resources
        # The check would template pxc_cr without the lookup pxc.k8s.definition.
        rolespec_validate: false
      tags: ["{{ __deploy_tags }}"]

    # Unlike a task that is skipped, this starts no worker.
    - name: Stop here if all is settled
      ansible.builtin.meta: end_host
      when: __resources_applied['unsettled'] == [] and not __deploy_in_part
      tags: ["{{ __deploy_tags }}"]

    # Included, not imported, so that only those with work are loaded.
    - name: Run the roles that have work
      ansible.builtin.include_role:
        name: "pxc.k8s.{{ __deploy_role }}"
      vars:
        __deploy_clusters: "{{ __resources_applied['stored'] if __deploy_in_part else __resources_applied['due'][__deploy_role] }}"
        __deploy_alone: "{{ __deploy_in_part }}"
      loop: "{{ __deploy_components if __deploy_in_part else __resources_applied['due'] | list }}"
      loop_control:
        loop_var: __deploy_role
      tags: ["{{ __deploy_tags }}"]

    - name: Close the deployment
      ansible.builtin.include_role:
        name: pxc.k8s.settle
      vars:
        __deploy_clusters: "{{ __resources_applied['unsettled'] }}"
      when: not __deploy_in_part
      tags: [settle]
