---
argument_specs:
  main:
    short_description: Reconcile passwords and accounts
    description:
      - Generates and rotates the system passwords, and keeps the accounts of spec.users.
      - Takes the steps that are safe now, and does not wait for pods.
    options:
      users_clusters:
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
          - role: pxc.k8s.users
          - role: pxc.k8s.settle
