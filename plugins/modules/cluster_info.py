#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_info
short_description: Describe a Galera cluster as it is now
version_added: 0.1.0
description:
  - Asks every member for its state and position, and the proxy for the writer. Changes nothing.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.cluster
  - pxc.k8s.attributes.read_only
  - pxc.k8s.attributes
options:
  show:
    description: Also print the result as a table.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Find the writer
  pxc.k8s.cluster_info:
    name: demo
    namespace: demo
  register: demo
"""

RETURN = r"""
cluster:
  description: The cluster.
  returned: success
  type: dict
  contains:
    state:
      description: One of initializing, ready, stopping, paused and error.
      type: str
    host:
      description: Where clients connect.
      type: str
    writer:
      description: The member that the proxy sends writes to.
      type: str
    members:
      description: Each member's C(name), C(node), C(role), C(state), C(uuid) and C(position).
      type: list
      elements: dict
    certificates:
      description: When the certificate in each Secret expires.
      type: dict
    last_backup:
      description: The name and status of the newest good backup.
      type: dict
    conditions:
      description: The status conditions.
      type: list
      elements: dict
"""

from typing import Any

from ..module_utils.passes.overview import as_table, overview
from ..module_utils.passes.runner import read_cluster
from ..module_utils.task import AUTH_ARG_SPEC, Task, run_module

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "show": {"type": "bool", "default": False},
}


def run(task: Task) -> dict[str, Any]:
    namespace = task.params["namespace"] or task.client.namespace
    cluster = overview(task.client, read_cluster(task.client, task.params["name"], namespace))
    if task.params["show"]:
        task.progress("\n".join(as_table(cluster)))
    return {"cluster": cluster}


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
