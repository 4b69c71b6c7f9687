---
argument_specs:
  main:
    short_description: Install, upgrade or remove the operator
    description:
      - Applies the CRDs, then the operator's rights, then its Deployment, and waits until it serves.
      - The module C(pxc.k8s.operator) documents the defaults.
    options:
      pxc_operator_state:
        description: With V(absent), remove the operator. CRDs, clusters and namespaces stay.
        type: str
        choices: [present, absent]
      pxc_operator_namespace:
        description: Where the operator runs.
        type: str
      pxc_operator_watch:
        description: The namespaces that it serves.
        type: list
        elements: str
      pxc_operator_image:
        description: Its image.
        type: str
      pxc_operator_image_pull_policy:
        description: When the image is pulled.
        type: str
        choices: [Always, IfNotPresent, Never]
      pxc_operator_image_pull_secrets:
        description: Secrets in its namespace to pull the image with.
        type: list
        elements: str
      pxc_operator_replicas:
        description: Its pods, of which one leads. V(0) disables it.
        type: int
      pxc_operator_workers:
        description: Runs of Ansible at a time.
        type: int
      pxc_operator_resync:
        description: Seconds between looks at a cluster that has no events.
        type: int
      pxc_operator_lease_duration:
        description: Seconds until another pod may take the lead.
        type: int
      pxc_operator_renew_deadline:
        description: Seconds until a leader that cannot renew its Lease exits.
        type: int
      pxc_operator_resources:
        description: Requests and limits of the container that runs Ansible.
        type: dict
      pxc_operator_watcher_resources:
        description: Requests and limits of the watcher's container.
        type: dict
      pxc_operator_tolerations:
        description: Its pods' tolerations.
        type: list
        elements: dict
      pxc_operator_node_selector:
        description: Its pods' node selector.
        type: dict
      pxc_operator_related_images:
        description: C(RELATED_IMAGE_*) variables, on top of those in the environment.
        type: dict
      pxc_operator_version_services:
        description: The version services that a cluster may name.
        type: list
        elements: str
      pxc_operator_retire_percona:
        description: Remove Percona's operator from the watched namespaces, and adopt its clusters.
        type: bool
      pxc_operator_accept_restarts:
        description: Retire it even if adopting a cluster will restart pods.
        type: bool
      pxc_operator_share_crds:
        description: Replace Percona's CRDs although its operator goes on serving other namespaces.
        type: bool
      pxc_operator_wait:
        description: Whether to wait for the Deployment and its endpoints.
        type: bool
      pxc_operator_timeout:
        description: Seconds for each wait.
        type: int
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.operator
            pxc_operator_image: registry.example.com/pxc-k8s/operator:0.2.0
