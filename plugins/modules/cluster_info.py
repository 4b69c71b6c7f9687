#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_info
short_description: Describe a Galera cluster as it is now
version_added: 0.1.0
description:
  - Asks every member for its state and position, and every proxy for the writer. Says whether the
    cluster takes writes, and if not, why and what to do. Changes nothing.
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
  must_serve:
    description:
      - Fail if the cluster should serve and does not.
      - A cluster that is paused, being restored or being deleted need not serve.
    type: bool
    default: false
    version_added: 0.2.0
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
  returned: success; also when O(must_serve) fails without O(show)
  type: dict
  contains:
    state:
      description: One of initializing, ready, stopping, paused and error.
      type: str
    summary:
      description: Its health in a few words, such as C(takes writes, but is degraded).
      type: str
    should_serve:
      description: False while it is stopped on purpose.
      type: bool
    serves:
      description: Whether it takes writes now, or reads if it is read-only on purpose.
      type: bool
    takes_writes:
      description: Whether it takes writes now.
      type: bool
    problems:
      description: Each one's C(reason), C(cause) and C(next_step). What stops the writes is first.
      type: list
      elements: dict
    last_pass:
      description: What the last pass waited for or warned of.
      type: list
      elements: str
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

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.overview import as_table, overview
from ..module_utils._engine.runner import read_cluster

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "show": {"type": "bool", "default": False},
    "must_serve": {"type": "bool", "default": False},
}


def run(task: Task) -> dict[str, Any]:
    namespace = task.params["namespace"] or task.client.namespace
    cluster = overview(task.client, read_cluster(task.client, task.params["name"], namespace))
    if task.params["show"]:
        task.name_server()
        task.progress("\n".join(as_table(cluster)))
    if task.params["must_serve"] and cluster["should_serve"] and not cluster["serves"]:
        message = "cluster {name} does not serve: {cause}. Next: {next_step}"
        told = message.format(name=cluster["name"], **cluster["problems"][0])
        # Ansible prints all of a failed result, which would push the table off the screen.
        return {"failed": True, "msg": told} | ({} if task.params["show"] else {"cluster": cluster})
    return {"cluster": cluster}


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
