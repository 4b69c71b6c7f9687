#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster
short_description: Validate and apply Galera clusters' resources, and plan what follows
version_added: 0.1.0
description:
  - Validates every resource, installs the CRDs, creates missing namespaces and applies all
    documents as C(kubectl apply) would. Nothing is written unless all checks pass.
  - Refuses while Percona's operator manages the namespace.
  - Returns which components have work. In check mode it prints the whole plan, with the pods
    that will restart.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
options:
  definition:
    description:
      - A path, YAML text, an object, or a list of these, with at least one PerconaXtraDBCluster.
      - Files are read on the controller, and are not templates. They may use ansible-vault.
    type: raw
  name:
    description: A cluster to take as it is stored, in place of O(definition).
    type: str
  namespace:
    description:
      - Overrides the namespace of every document.
      - A document that names none goes to the namespace of the kubeconfig's context.
    type: str
"""

EXAMPLES = r"""
- name: Show what a change will do
  pxc.k8s.cluster:
    definition: cr.yaml
  check_mode: true
  diff: true
"""

RETURN = r"""
due:
  description: For each component that has work, in order, the clusters concerned.
  returned: success
  type: dict
  sample: {"pxc": [{"name": "demo", "namespace": "demo"}]}
stored:
  description: The C(name) and C(namespace) of each cluster. Empty in check mode.
  returned: success
  type: list
  elements: dict
unsettled:
  description: The clusters to hand to M(pxc.k8s.cluster_settle).
  returned: success
  type: list
  elements: dict
clusters:
  description: Each cluster's C(name), C(namespace), C(state) and C(host).
  returned: success
  type: list
  elements: dict
changes:
  description: What was stored; in check mode, the whole plan.
  returned: success
  type: list
  elements: str
restarts:
  description: The pods that will restart, in order, each with C(pod), C(because) and C(when).
  returned: in check mode
  type: list
  elements: dict
"""

from typing import Any

from ..module_utils._base.errors import PxcError
from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.deploy import open_deployment, open_stored
from ..module_utils._engine.commands.deploy_result import applied_result, plan_result
from ..module_utils._operator.percona import refuse_beside_percona, refuse_replacing_crds
from ..module_utils._spec.bundle import sort_documents

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "definition": {"type": "raw"},
    "name": {"type": "str"},
    "namespace": {"type": "str"},
}


def run(task: Task) -> dict[str, Any]:
    documents, name, namespace = (task.params[key] for key in ("definition", "name", "namespace"))
    if documents:
        bundle = sort_documents(documents, namespace, lambda: task.client.namespace)
        task.name_server()
        namespaces = {cluster["metadata"]["namespace"] for cluster in bundle.clusters}
        refuse_replacing_crds(task.client, refuse_beside_percona(task.client, namespaces))
        deployment = open_deployment(task, bundle)
    elif name:
        task.name_server()
        namespace = namespace or task.client.namespace
        refuse_beside_percona(task.client, [namespace])
        deployment = open_stored(task, name, namespace)
    else:
        raise PxcError("say which cluster: give pxc_cr, the path of its resource")
    return (plan_result if task.check_mode else applied_result)(task, deployment)


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
