---
argument_specs:
  main:
    short_description: Reconcile HAProxy
    description:
      - Keeps HAProxy with its Services, or removes it when it is switched off.
      - Takes the steps that are safe now, and does not wait for pods.
    options:
      pxc_name:
        description: The cluster. Not needed after the role C(pxc.k8s.resources).
        type: str
      pxc_namespace:
        description: Its namespace. That of the kubeconfig's context unless given.
        type: str
      haproxy_clusters:
        description: Several clusters in place of that, each with a C(name) and a C(namespace).
        type: list
        elements: dict
      haproxy_fail_if_blocked:
        description: Fail if the role cannot go on. True unless given.
        type: bool
    examples: |
      - hosts: localhost
        gather_facts: false
        roles:
          - role: pxc.k8s.haproxy
            pxc_name: cluster1
            pxc_namespace: shop
