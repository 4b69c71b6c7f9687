---
# For the playbooks that delete data, where a mistyped variable would silently mean its default.
# Those of the other playbooks pass, so that one inventory serves all.
- name: Check the names of the pxc_ variables
  vars:
    __known:
      - pxc_accept_damage
      - pxc_backup
      - pxc_backup_source
      - pxc_backup_state
      - pxc_binlog_source
      - pxc_cert_manager
      - pxc_clusters
      - pxc_context
      - pxc_cr
      - pxc_delete_data
      - pxc_fail_if_blocked
      - pxc_hosts
      - pxc_kind
      - pxc_kubeconfig
      - pxc_name
      - pxc_namespace
      - pxc_output
      - pxc_patience
      - pxc_query
      - pxc_restore
      - pxc_skip
      - pxc_storage
      - pxc_timeout
      - pxc_unsafe_pitr
      - pxc_until
      - pxc_wait
    __unknown: "{{ query('ansible.builtin.varnames', '(?i)^pxc_(?!operator_)') | difference(__known) | sort }}"
  ansible.builtin.fail:
    msg: >-
      Unknown variable {{ __unknown | join(', ') }}, so nothing was changed.
      The playbooks know {{ __known | join(', ') }}.
  when: __unknown != []
