#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: drill
short_description: Prove that a backup of a Galera cluster can be restored
version_added: 0.1.0
author: The pxc.k8s developers (!UNKNOWN)
description:
  - Restores a backup onto a scratch volume, starts a server on it, checks every table and runs a
    query. The result and the duration are recorded on the backup.
  - The live cluster is not touched, and no operator is needed.
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.cluster
  - pxc.k8s.attributes
attributes:
  diff_mode:
    support: none
options:
  backup:
    description: Name of the backup. Defaults to the cluster's newest successful one.
    type: str
  query:
    description:
      - SQL to run on the restored data. It fails the drill if it gives no row, 0 or NULL.
      - Defaults to the cluster's C(spec.extensions.drills.query).
    type: str
  timeout:
    description: Seconds to wait. The drill itself goes on when they have passed.
    type: int
    default: 43200
"""

EXAMPLES = r"""
- name: Check that the newest backup has yesterday's orders
  pxc.k8s.drill:
    name: demo
    namespace: demo
    query: SELECT COUNT(*) FROM shop.orders WHERE placed > NOW() - INTERVAL 2 DAY
"""

RETURN = r"""
drill:
  description: The drill.
  returned: if there is such a backup
  type: dict
  contains:
    backup:
      description: Name of the backup.
      type: str
    result:
      description: Passed or Failed.
      type: str
    message:
      description: What was found.
      type: str
      sample: 34 tables are sound, and the query gave 1207
    seconds:
      description: How long it took.
      type: int
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.drill import run_drill

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "backup": {"type": "str"},
    "query": {"type": "str"},
    "timeout": {"type": "int", "default": 43200},
}


def run(task: Task) -> dict[str, Any]:
    task.name_server()
    return run_drill(task)


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
