#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_teardown
short_description: Remove a Galera cluster, keeping its data unless told otherwise
version_added: 0.1.0
description:
  - Stops the members from the last to the first, serves Percona's finalizers and deletes the
    resource. Volumes, passwords and certificates stay, so deploying again brings the rows back.
  - A resource that carries the finalizer C(percona.com/delete-pxc-pvc) would take its volumes
    with it, so it is refused unless O(delete_data=true).
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.cluster
  - pxc.k8s.attributes
options:
  delete_data:
    description:
      - Also delete the volumes, and the passwords and certificates that were generated.
      - Works on a cluster that was torn down before. Backups and your own Secrets always stay.
    type: bool
    default: false
  timeout:
    description: Seconds to wait.
    type: int
    default: 1800
"""

EXAMPLES = r"""
- name: Remove the cluster and all its data
  pxc.k8s.cluster_teardown:
    name: demo
    namespace: demo
    delete_data: true
"""

RETURN = r"""
changes:
  description: The steps that were taken.
  returned: success
  type: list
  elements: str
kept:
  description: The claims and Secrets that remain.
  returned: success
  type: list
  elements: str
  sample: [PersistentVolumeClaim datadir-demo-pxc-0, Secret demo-secrets]
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.teardown import tear_down
from ..module_utils._operator.percona import refuse_beside_percona

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "delete_data": {"type": "bool", "default": False},
    "timeout": {"type": "int", "default": 1800},
}


def run(task: Task) -> dict[str, Any]:
    task.name_server()
    params = task.params
    namespace = params["namespace"] or task.client.namespace
    refuse_beside_percona(task.client, [namespace])
    return tear_down(
        task,
        params["name"],
        namespace,
        delete_data=params["delete_data"],
        timeout=params["timeout"],
    )


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
