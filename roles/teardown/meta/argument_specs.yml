---
argument_specs:
  main:
    short_description: Remove a cluster and keep its data
    description:
      - Stops the members in order, serves the resource's finalizers and deletes it.
    options:
      pxc_name:
        description: The cluster.
        type: str
        required: true
      pxc_namespace:
        description: Its namespace. That of the kubeconfig's context unless given.
        type: str
      pxc_delete_data:
        description: Also delete its volumes, generated passwords and certificates, but no backup.
        type: bool
      pxc_timeout:
        description: Seconds to wait. 1800 unless given.
        type: int
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.teardown
            pxc_name: cluster1
            pxc_namespace: shop
