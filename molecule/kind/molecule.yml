---
# The lab scenario on kind, with Percona's images. Only create, destroy and the images differ.
prerun: false
ansible:
  env:
    KUBECONFIG: ${MOLECULE_EPHEMERAL_DIRECTORY}/kubeconfig
  playbooks:
    converge: ../shared/converge.yml
    verify: ../shared/verify.yml
    cleanup: ../shared/cleanup.yml
  executor:
    args:
      ansible_playbook:
        - --extra-vars=pxc_cr=${MOLECULE_EPHEMERAL_DIRECTORY}/cr.yaml
        - --extra-vars=pxc_namespace=molecule
        - --extra-vars=pxc_name=demo
scenario:
  test_sequence: [create, converge, idempotence, verify, cleanup, destroy]
