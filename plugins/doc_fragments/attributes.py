"""Documentation that the collection's modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
attributes:
  action:
    description: Has an action plugin, so that part of the work happens on the controller.
    support: full
    details:
      - With a local connection the whole module runs in Ansible's own process.
        With C(become), C(async) or another host it is shipped like any other module.
  async:
    description: Can run in the background with the C(async) keyword.
    support: full
  check_mode:
    description: Can report what it would change without changing it.
    support: full
  diff_mode:
    description: Shows what it changes, with the values of Secrets hidden.
    support: full
"""

    READ_ONLY = r"""
options: {}
attributes:
  diff_mode:
    description: Shows what it changes.
    support: N/A
    details:
      - It changes nothing in the cluster.
"""
