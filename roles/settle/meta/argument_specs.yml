---
argument_specs:
  main:
    short_description: Repeat passes until clusters are settled
    description:
      - Runs every component until nothing is left to do. Shows progress, writes status, and ends
        with how to connect or with why it cannot finish.
    options:
      pxc_name:
        description: The cluster. Not needed after the role C(pxc.k8s.resources).
        type: str
      pxc_namespace:
        description: Its namespace. That of the kubeconfig's context unless given.
        type: str
      settle_clusters:
        description: Several clusters in place of that, each with a C(name) and a C(namespace).
        type: list
        elements: dict
      pxc_wait:
        description: Whether to go on after the first pass. True unless given.
        type: bool
      pxc_timeout:
        description: Seconds to wait for each cluster. 1800 unless given.
        type: int
      pxc_patience:
        description: Return without failing once no step has been due for this many seconds.
        type: int
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.resources
            pxc_cr: cr.yaml
          - role: pxc.k8s.settle
            pxc_timeout: 600
