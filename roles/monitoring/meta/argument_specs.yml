---
argument_specs:
  main:
    short_description: Reconcile monitoring
    description:
      - Keeps the monitor, the alert rules and the toolbox pod.
      - Takes the steps that are safe now, and does not wait for pods.
    options:
      monitoring_clusters:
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
          - role: pxc.k8s.monitoring
          - role: pxc.k8s.settle
