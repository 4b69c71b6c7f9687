---
argument_specs:
  main:
    short_description: Reconcile the Galera members
    description:
      - Starts, scales, updates and recovers the members, and keeps their volumes and channels.
      - Takes the steps that are safe now, and does not wait for pods.
    options:
      pxc_clusters:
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
          - role: pxc.k8s.pxc
          - role: pxc.k8s.settle
