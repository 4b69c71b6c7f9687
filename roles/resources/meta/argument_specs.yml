---
argument_specs:
  main:
    short_description: Validate and apply clusters' resources
    description:
      - Opens a deployment. Validates the resources, installs the CRDs, applies every document and
        finds which of the other roles have work. In check mode it prints the plan.
    options:
      pxc_cr:
        description: A path on the controller, YAML text, an object, or a list of these.
        type: raw
      pxc_name:
        description: A cluster to reconcile as it is stored, when C(pxc_cr) is not given.
        type: str
      pxc_namespace:
        description: Overrides the namespace of every document.
        type: str
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.resources
            pxc_cr: cr.yaml
            pxc_namespace: shop
          - role: pxc.k8s.settle
