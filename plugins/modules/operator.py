#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: operator
short_description: Install, upgrade or remove the operator
version_added: 0.1.0
description:
  - Applies the CRDs, then the operator's rights, then its Deployment, and waits until it serves.
  - Refuses if another operator, ours or Percona's, manages one of the same namespaces.
  - Each run states the whole installation, so an option that is left out returns to its default.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
options:
  state:
    description: With V(absent), remove the operator. CRDs, clusters and namespaces stay.
    type: str
    choices: [present, absent]
    default: present
  namespace:
    description: Where the operator runs. V(pxc-operator) unless given.
    type: str
  watch:
    description: The namespaces that it serves. All unless given.
    type: list
    elements: str
  image:
    description: Its image. Unless given, E(RELATED_IMAGE_OPERATOR) or this release's local name.
    type: str
  image_pull_policy:
    description: When the image is pulled. V(IfNotPresent) unless given.
    type: str
    choices: [Always, IfNotPresent, Never]
  image_pull_secrets:
    description: Secrets in its namespace to pull the image with.
    type: list
    elements: str
  replicas:
    description: Its pods, of which one leads. V(0) disables it. V(1) unless given.
    type: int
  workers:
    description: Runs of Ansible at a time. V(2) unless given.
    type: int
  resync:
    description: Seconds between looks at a cluster that has no events. V(600) unless given.
    type: int
  lease_duration:
    description: Seconds until another pod may take the lead. V(15) unless given.
    type: int
  renew_deadline:
    description: Seconds until a leader that cannot renew its Lease exits. V(10) unless given.
    type: int
  resources:
    description: Requests and limits of the container that runs Ansible.
    type: dict
  watcher_resources:
    description: Requests and limits of the watcher's container.
    type: dict
  tolerations:
    description: Its pods' tolerations.
    type: list
    elements: dict
  node_selector:
    description: Its pods' node selector.
    type: dict
  related_images:
    description: C(RELATED_IMAGE_*) variables, on top of those in the environment.
    type: dict
  version_services:
    description: The version services that a cluster may name. Only Percona's unless given.
    type: list
    elements: str
  retire_percona:
    description: Remove Percona's operator from the watched namespaces, and adopt its clusters.
    type: bool
    default: false
  accept_restarts:
    description: Retire it even if adopting a cluster will restart pods.
    type: bool
    default: false
  share_crds:
    description: Replace Percona's CRDs although its operator goes on serving other namespaces.
    type: bool
    default: false
  wait:
    description: Whether to wait for the Deployment and its endpoints.
    type: bool
    default: true
  timeout:
    description: Seconds for each wait.
    type: int
    default: 300
"""

EXAMPLES = r"""
- name: Serve two namespaces
  pxc.k8s.operator:
    image: registry.example.com/pxc-k8s/operator:0.2.0
    watch: [shop, billing]
"""

RETURN = r"""
changes:
  description: The steps that were taken.
  returned: success
  type: list
  elements: str
held:
  description: The resources that still carry a finalizer which the operator served.
  returned: when O(state=absent)
  type: list
  elements: str
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.targets import Journal
from ..module_utils._operator import install, percona, takeover
from ..module_utils._operator.manifests.deployment import Installation, operator_objects
from ..module_utils._operator.readiness import await_operator
from ..module_utils._operator.removal import remove_installed
from ..module_utils._operator.settings import installation_of
from ..module_utils._operator.uninstall import uninstall

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
    "namespace": {"type": "str"},
    "watch": {"type": "list", "elements": "str"},
    "image": {"type": "str"},
    "image_pull_policy": {"type": "str", "choices": ["Always", "IfNotPresent", "Never"]},
    "image_pull_secrets": {"type": "list", "elements": "str", "no_log": False},
    "replicas": {"type": "int"},
    "workers": {"type": "int"},
    "resync": {"type": "int"},
    "lease_duration": {"type": "int"},
    "renew_deadline": {"type": "int"},
    "resources": {"type": "dict"},
    "watcher_resources": {"type": "dict"},
    "tolerations": {"type": "list", "elements": "dict"},
    "node_selector": {"type": "dict"},
    "related_images": {"type": "dict"},
    "version_services": {"type": "list", "elements": "str"},
    "retire_percona": {"type": "bool", "default": False},
    "accept_restarts": {"type": "bool", "default": False},
    "share_crds": {"type": "bool", "default": False},
    "wait": {"type": "bool", "default": True},
    "timeout": {"type": "int", "default": 300},
}


def run(task: Task) -> dict[str, Any]:
    task.name_server()
    setup, journal, timeout = installation_of(task.params), Journal(task), task.params["timeout"]
    if task.params["state"] == "absent":
        held = uninstall(task, setup.namespace, timeout, journal)
        return journal.result() | {"held": held}
    retiring = _check(task, setup)
    groundwork = install.groundwork(task.client, setup)

    # Every check has passed, so the first write may follow.
    if task.params["retire_percona"]:
        takeover.retire(task, retiring, timeout, journal)
    install.install(task, setup, groundwork, journal)
    if task.params["wait"] and not task.check_mode:
        await_operator(task, setup, timeout)
    remove_installed(task, setup.namespace, journal, keep=operator_objects(setup))
    return journal.result()


def _check(task: Task, setup: Installation) -> list[percona.PerconaOperator]:
    """Returns the installations of Percona's operator to retire."""
    client, retiring = task.client, []
    install.refuse_second_operator(client, setup)
    if task.params["retire_percona"]:
        found = percona.percona_operators(client, setup.watch)
        retiring = [other for other in found if percona.overlap(other.watched, setup.watch)]
        accept = task.params["accept_restarts"]
        takeover.check_takeover(client, retiring, setup.watch, accept_restarts=accept)
    else:
        found = percona.refuse_beside_percona(client, setup.watch)
    if not task.params["share_crds"]:
        percona.refuse_replacing_crds(client, [other for other in found if other not in retiring])
    return retiring


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
