---
# For the Operator SDK's runtime. It runs the roles for a resource when the watcher in the same pod
# has marked it; see docs/operator.md.
- kind: PerconaXtraDBCluster
  vars:
    pxc_kind: PerconaXtraDBCluster
    pxc_name: "{{ ansible_operator_meta['name'] }}"
  <<: &shared
    group: pxc.percona.com
    version: v1
    playbook: playbooks/operator_run.yml
    selector:
      matchExpressions:
        - key: pxc.k8s/run
          operator: Exists
    watchAnnotationsChanges: true
    # A resource's text must never be taken for Jinja.
    markUnsafe: true
    snakeCaseParameters: false
    # The passes write status and set owners themselves, and bypass the runtime's caching proxy.
    manageStatus: false
    watchDependentResources: false
    # With fewer, ansible-runner would try to rotate out the link to the latest, and fail.
    maxRunnerArtifacts: 3

- kind: PerconaXtraDBClusterBackup
  vars:
    pxc_kind: PerconaXtraDBClusterBackup
    pxc_name: "{{ pxcCluster }}"
  <<: *shared

- kind: PerconaXtraDBClusterRestore
  vars:
    pxc_kind: PerconaXtraDBClusterRestore
    pxc_name: "{{ pxcCluster }}"
  <<: *shared
