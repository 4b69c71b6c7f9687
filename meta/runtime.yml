---
requires_ansible: ">=2.18.0"

action_groups:
  # The modules that take the options for cluster access.
  k8s:
    - backup
    - cluster
    - cluster_component
    - cluster_info
    - cluster_settle
    - cluster_teardown
    - connection_info
    - drill
    - k8s_reconcile
    - operator
    - operator_unmark
    - restore
