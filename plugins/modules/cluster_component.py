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
from ..module_utils._engine.order import ROLES
from ..module_utils._engine.runner import dry_pass, read_cluster, run_pass
from ..module_utils._engine.targets import CLUSTERS_OPTION, Journal, targets

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "clusters": CLUSTERS_OPTION,
    "component": {"type": "str", "required": True, "choices": list(ROLES)},
}


def run(task: Task) -> dict[str, Any]:
    client, role, journal = task.client, task.params["component"], Journal(task)
    for name, namespace in targets(task):
        if task.check_mode:
            journal.add(dry_pass(client, read_cluster(client, name, namespace), role=role))
        else:
            journal.add(run_pass(client, name, namespace, role=role))
    return journal.result()


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
