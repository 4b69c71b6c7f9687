#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Create, update or delete Kubernetes objects."""

from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_reconcile
short_description: Create, update or delete Kubernetes objects, writing only what differs
version_added: 0.1.0
author: The pxc.k8s developers (!UNKNOWN)
description:
  - Brings any number of objects to a state, in dependency order, and waits for new
    CustomResourceDefinitions to be established.
  - An object that is as desired is not written. Manual changes to the given fields are repaired,
    fields dropped from the definition are removed, and fields set by others stay.
  - Each object gets its hash, as from M(pxc.k8s.object_hash), in the annotation
    C(percona.com/last-config-hash).
  - An object that is being deleted is left alone, with a warning, unless O(wait) is set.
  - Conditions are JMESPath expressions over C(live), the object in the cluster, and C(desired).
options:
  definition:
    description:
      - The objects, as a dictionary, the path of a YAML file on the controller, or a list of these.
      - A path is relative to the working directory. A file is not a template.
    type: raw
    required: true
  state:
    description: V(created) never updates an object. V(absent) also accepts an unknown kind.
    type: str
    choices: [present, created, absent]
    default: present
  namespace:
    description: The namespace of objects that name none. By default that of the context.
    type: str
  manager:
    description:
      - The name under which the applied fields are recorded. A field is removed only by the manager
        that applied it, so tasks that each give a part of one object need different names.
    type: str
    default: playbook
  owner:
    description: An object, in the cluster or in O(definition), to own and control the rest.
    type: dict
    suboptions:
      api_version:
        description: Its C(apiVersion).
        type: str
        default: v1
      kind:
        description: Its kind.
        type: str
        required: true
      name:
        description: Its name. It is looked for in O(namespace), if its kind has namespaces.
        type: str
        required: true
  recreate:
    description:
      - Allows deleting and creating an object when the server refuses to change an immutable field.
        V({}) allows it with the defaults.
      - Claims, volumes, namespaces, CustomResourceDefinitions, clusters and their backups are never
        recreated.
    type: dict
    suboptions:
      kinds:
        description: The kinds that may be recreated.
        type: list
        elements: str
        default: [DaemonSet, Deployment, Service, StatefulSet]
      messages:
        description:
          - The refusal must contain one of these.
          - By default, the server's messages about immutable fields.
        type: list
        elements: str
      propagation:
        description:
          - V(Background) recreates at once, V(Foreground) after the dependents have gone, and
            V(Orphan) leaves them running for the new object to adopt.
        type: str
        choices: [Background, Foreground, Orphan]
        default: Background
  propagation:
    description: What happens to the dependents of an object with O(state=absent).
    type: str
    choices: [Background, Foreground, Orphan]
    default: Background
  create_when:
    description: A missing object is created only if this condition holds.
    type: str
  update_when:
    description: An object that differs is updated only if this condition holds.
    type: str
  delete_when:
    description: With O(state=absent), an object is deleted only if this condition holds.
    type: str
  wait:
    description: Wait until deleted objects are gone, and create anew one that was being deleted.
    type: bool
    default: false
  wait_until:
    description: Wait until this condition holds for every object. Implies O(wait).
    type: str
  wait_timeout:
    description: Seconds after which waiting fails, also for an object that is being recreated.
    type: int
    default: 120
requirements:
  - jmespath
  - kubernetes >= 31
  - PyYAML
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
"""

EXAMPLES = r"""
- name: Apply the objects in two files
  pxc.k8s.k8s_reconcile:
    namespace: shop
    definition: [crds.yaml, shop.yaml]

- name: Generate a password once
  pxc.k8s.k8s_reconcile:
    state: created
    definition:
      apiVersion: v1
      kind: Secret
      metadata: {name: shop, namespace: shop}
      stringData:
        password: "{{ lookup('ansible.builtin.password', '/dev/null') }}"

- name: Change any field of a StatefulSet while its pods keep running
  pxc.k8s.k8s_reconcile:
    definition: statefulset.yaml
    recreate:
      propagation: Orphan
    wait_until: live.status.readyReplicas == desired.spec.replicas

- name: Delete a Job once it has succeeded
  pxc.k8s.k8s_reconcile:
    state: absent
    definition: job.yaml
    delete_when: live.status.succeeded
"""

RETURN = r"""
objects:
  description: What happened to each object, in the order given.
  returned: success, and failure after a change
  type: list
  elements: dict
  contains:
    action:
      description:
        - One of V(created), V(updated), V(recreated), V(deleted), V(unchanged), and V(deferred) for
          an object that is being deleted.
      type: str
    kind:
      description: The object's kind.
      type: str
    name:
      description: Its name.
      type: str
    namespace:
      description: Its namespace, or null.
      type: str
    paths:
      description: The fields that an update changed.
      type: list
      elements: str
      sample: ["spec.template.spec.containers[app].image"]
    object:
      description: The object as it now is, with a Secret's values hidden; null if there is none.
      type: dict
"""

import re
from typing import Any

from ..module_utils._base.errors import PxcError
from ..module_utils._base.objects import Object, describe, dig, name_of
from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._kube.batch import (
    PLAYBOOK_MANAGER,
    Applied,
    BatchError,
    Readiness,
    reconcile_objects,
)
from ..module_utils._kube.conditions import check_syntax
from ..module_utils._kube.diff import ansible_diff, masked
from ..module_utils._kube.reconciler import Policy
from ..module_utils._kube.recreate import DEFAULT_KINDS, IMMUTABLE_MESSAGES, Recreate

_PROPAGATION = {
    "type": "str",
    "choices": ["Background", "Foreground", "Orphan"],
    "default": "Background",
}
_CONDITIONS = ("create_when", "update_when", "delete_when", "wait_until")

LIBRARIES = ("jmespath", "kubernetes", "PyYAML")
ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "definition": {"type": "raw", "required": True},
    "state": {"type": "str", "choices": ["present", "created", "absent"], "default": "present"},
    "namespace": {"type": "str"},
    "manager": {"type": "str", "default": PLAYBOOK_MANAGER},
    "owner": {
        "type": "dict",
        "options": {
            "api_version": {"type": "str", "default": "v1"},
            "kind": {"type": "str", "required": True},
            "name": {"type": "str", "required": True},
        },
    },
    "recreate": {
        "type": "dict",
        "options": {
            "kinds": {"type": "list", "elements": "str", "default": list(DEFAULT_KINDS)},
            "messages": {"type": "list", "elements": "str"},
            "propagation": _PROPAGATION,
        },
    },
    "propagation": _PROPAGATION,
    **{name: {"type": "str"} for name in _CONDITIONS},
    "wait": {"type": "bool", "default": False},
    "wait_timeout": {"type": "int", "default": 120},
}


def run(task: Task) -> dict[str, Any]:
    params = task.params
    policy = _policy(params)
    waits = params["wait"] or params["wait_until"] is not None
    try:
        applied = reconcile_objects(
            task.client,
            params["definition"],
            policy,
            dry=task.check_mode,
            namespace=params["namespace"],
            owner=params["owner"] and _identify(params["owner"]),
            wait=Readiness(params["wait_timeout"], params["wait_until"]) if waits else None,
        )
    except BatchError as error:
        return _result(task, error.applied) | {"failed": True, "msg": str(error)}
    for desired, outcome in applied:
        if outcome.action == "deferred" and policy.state != "absent":
            task.warn(f"{describe(desired)} is being deleted, and was left alone.")
    return _result(task, applied)


def _policy(params: dict[str, Any]) -> Policy:
    for name in _CONDITIONS:
        if params[name] is not None:
            check_syntax(name, params[name])
    if not re.fullmatch(r"[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?", params["manager"]):
        raise PxcError("manager must be up to 63 letters and digits, with - . or _ between them.")
    recreate = params["recreate"] and Recreate(
        propagation=params["recreate"]["propagation"],
        kinds=params["recreate"]["kinds"],
        messages=params["recreate"]["messages"] or IMMUTABLE_MESSAGES,
        seconds=params["wait_timeout"],
    )
    same = ("state", "manager", "propagation", "create_when", "update_when", "delete_when")
    return Policy(recreate=recreate, **{name: params[name] for name in same})


def _identify(owner: dict[str, str]) -> Object:
    metadata = {"name": owner["name"]}
    return {"apiVersion": owner["api_version"], "kind": owner["kind"], "metadata": metadata}


def _result(task: Task, applied: list[Applied]) -> dict[str, Any]:
    changed = [entry for entry in applied if entry.outcome.changed]
    result: dict[str, Any] = {"changed": bool(changed)}
    result["objects"] = [
        {
            "action": outcome.action,
            "kind": desired["kind"],
            "name": name_of(desired),
            "namespace": dig(desired, "metadata", "namespace"),
            "paths": outcome.paths,
            "object": outcome.object and masked(outcome.object),
        }
        for desired, outcome in applied
    ]
    if task.diff:
        result["diff"] = [ansible_diff(desired, outcome.diff) for desired, outcome in changed]
    return result


def main() -> None:
    run_module(ARGUMENT_SPEC, run, LIBRARIES)


if __name__ == "__main__":
    main()
