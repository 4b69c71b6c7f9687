---
# Each host stands for one Galera cluster. Ansible itself stays on this machine.
databases:
  hosts:
    staging:
      pxc_context: staging
    production:
      pxc_context: production
  vars:
    ansible_connection: local
