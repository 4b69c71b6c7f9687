---
argument_specs:
  main:
    short_description: Validate and apply clusters' resources
    description:
      - Opens a deployment. Validates the resources, installs the CRDs, applies every document and
        finds which of the other roles have work. In check mode it prints the plan.
      - Give it C(pxc_cr), which is a path, a list of paths or a resource; or C(pxc_name), for a
        cluster whose resource is already applied.
    options:
      pxc_name:
        description: A cluster to reconcile as it is stored, when C(pxc_cr) is not given.
        type: str
      pxc_namespace:
        description: Overrides the namespace of every document.
        type: str
