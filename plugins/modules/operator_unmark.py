#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: operator_unmark
short_description: End one of the operator's runs
version_added: 0.1.0
description:
  - Takes the label and the annotation C(pxc.k8s/run) off a resource, which tells the operator's
    watcher that the run it asked for is over.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
options:
  kind:
    description: The resource's kind.
    type: str
    required: true
    choices: [PerconaXtraDBCluster, PerconaXtraDBClusterBackup, PerconaXtraDBClusterRestore]
  name:
    description: Its name.
    type: str
    required: true
  namespace:
    description: Its namespace.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Hand the cluster back to the watcher
  pxc.k8s.operator_unmark:
    kind: PerconaXtraDBCluster
    name: demo
    namespace: demo
"""

RETURN = r"""
changed:
  description: Whether the resource was marked.
  returned: success
  type: bool
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._operator.concerns import RESOURCES
from ..module_utils._operator.marks import is_marked, unmark

_KINDS = {kind.kind: kind for kind in RESOURCES}

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "kind": {"type": "str", "required": True, "choices": list(_KINDS)},
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str", "required": True},
}


def run(task: Task) -> dict[str, Any]:
    params = task.params
    resource = task.client.get(_KINDS[params["kind"]], params["name"], params["namespace"])
    if resource is None or not is_marked(resource):
        return {"changed": False}
    if not task.check_mode:
        unmark(task.client, resource)
    return {"changed": True}


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
