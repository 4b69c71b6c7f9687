---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Delete the namespace, and leave the lab to the other tests
      pxc.k8s.k8s_reconcile:
        state: absent
        definition:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: "{{ pxc_namespace }}"
