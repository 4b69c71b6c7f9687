---
# The lab scenario. Only create, destroy and the images are particular to it.
prerun: false
ansible:
  env:
    KUBECONFIG: ${MOLECULE_PROJECT_DIRECTORY}/.lab/kubeconfig
  playbooks:
    converge: ../shared/converge.yml
    verify: ../shared/verify.yml
    cleanup: ../shared/cleanup.yml
  executor:
    args:
      ansible_playbook:
        - --extra-vars=pxc_cr=${MOLECULE_PROJECT_DIRECTORY}/examples/demo.yaml
        - --extra-vars=pxc_namespace=molecule
        - --extra-vars=pxc_name=demo
scenario:
  test_sequence: [create, converge, idempotence, verify, cleanup, destroy]
