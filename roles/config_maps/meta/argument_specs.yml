---
argument_specs:
  main:
    short_description: Reconcile configuration
    description:
      - Keeps the ConfigMaps of custom and auto-tuned configuration and of hook scripts.
      - Takes the steps that are safe now, and does not wait for pods.
    options:
      pxc_name:
        description: The cluster. Not needed after the role C(pxc.k8s.resources).
        type: str
      pxc_namespace:
        description: Its namespace. That of the kubeconfig's context unless given.
        type: str
      config_maps_clusters:
        description: Several clusters in place of that, each with a C(name) and a C(namespace).
        type: list
        elements: dict
      config_maps_fail_if_blocked:
        description: Fail if the role cannot go on. True unless given.
        type: bool
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.config_maps
            pxc_name: cluster1
            pxc_namespace: shop
