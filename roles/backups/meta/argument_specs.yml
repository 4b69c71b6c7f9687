---
argument_specs:
  main:
    short_description: Reconcile backups
    description:
      - Advances Backup resources, and keeps schedules, drills and the binlog collector.
      - Takes the steps that are safe now, and does not wait for pods.
    options:
      backups_clusters:
        description:
          - The clusters to work on, each with a C(name) and a C(namespace).
          - Defaults to those in which the role C(pxc.k8s.resources) found such work.
        type: list
        elements: dict
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.resources
            pxc_cr: cr.yaml
          - role: pxc.k8s.backups
          - role: pxc.k8s.settle
