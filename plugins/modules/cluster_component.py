#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_component
short_description: Reconcile one component of Galera clusters
version_added: 0.1.0
description:
  - Builds a component's objects from each cluster's stored resource, creates or updates those
    whose hash or content differs, and takes the next safe step of any procedure under way.
  - It does not wait for pods. M(pxc.k8s.cluster_settle) does.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
  - pxc.k8s.clusters
options:
  component:
    description: The component, named like its role.
    type: str
    required: true
    choices: [restore, config_maps, users, tls, pxc, haproxy, proxysql, backups, monitoring]
  fail_if_blocked:
    description:
      - Fail if the component cannot go on, or if another run keeps the cluster's Lease for 20 s.
      - Turn it off where M(pxc.k8s.cluster_settle) follows. That reports the same, after the other
        components have had their turn.
    type: bool
    default: true
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Renew the certificates if they are due
  pxc.k8s.cluster_component:
    component: tls
    clusters:
      - name: demo
        namespace: demo
"""

RETURN = r"""
changes:
  description: The steps that were taken.
  returned: success
  type: list
  elements: str
  sample: [created Secret demo-ssl]
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.component import run_component, run_component_alone
from ..module_utils._engine.order import ROLES
from ..module_utils._engine.targets import CLUSTERS_OPTION, Journal, targets

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "clusters": CLUSTERS_OPTION,
    "component": {"type": "str", "required": True, "choices": list(ROLES)},
    "fail_if_blocked": {"type": "bool", "default": True},
}


def run(task: Task) -> dict[str, Any]:
    journal, alone = Journal(task), task.params["fail_if_blocked"]
    if alone:
        task.name_server()
    for name, namespace in targets(task):
        (run_component_alone if alone else run_component)(task, name, namespace, journal)
    return journal.result()


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
