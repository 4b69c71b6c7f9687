#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: backup
short_description: Take or delete a backup of a Galera cluster
version_added: 0.1.0
author: The pxc.k8s developers (!UNKNOWN)
description:
  - Creates a PerconaXtraDBClusterBackup, runs its Job and waits for it. No operator is needed.
  - Given the name of a backup that exists, it follows that one to its end and takes no other.
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
attributes:
  diff_mode:
    support: none
options:
  name:
    description: Name of the cluster. With O(state=absent) the cluster may be gone.
    type: str
    required: true
  namespace:
    description: Namespace of the cluster. Defaults to that of the kubeconfig's context.
    type: str
  storage:
    description: Entry of C(spec.backup.storages) to write to. Needed if there are several.
    type: str
  backup:
    description:
      - Name of the backup. A new one defaults to the cluster's name and the time.
      - With O(state=absent) and no name, nothing new is deleted. The cluster's backups that were
        deleted before, and still wait for their finalizer, are seen to their end.
    type: str
  state:
    description: Whether to take the backup or to delete it.
    type: str
    choices: [present, absent]
    default: present
  delete_data:
    description:
      - With O(state=absent), whether the stored data or the claim is deleted too.
      - If unset, it is deleted only when the backup has the finalizer
        C(percona.com/delete-backup) or C(delete-s3-backup).
    type: bool
  wait:
    description: Wait for the end. Otherwise a later run, or the operator, records it.
    type: bool
    default: true
  timeout:
    description: Seconds to wait. The backup itself goes on when they have passed.
    type: int
    default: 14400
"""

EXAMPLES = r"""
- name: Back up before an upgrade, once
  pxc.k8s.backup:
    name: demo
    namespace: demo
    storage: s3
    backup: before-upgrade

- name: Delete that backup and its data
  pxc.k8s.backup:
    name: demo
    namespace: demo
    backup: before-upgrade
    state: absent
    delete_data: true
"""

RETURN = r"""
changes:
  description: What was done, in order.
  returned: always
  type: list
  elements: str
backup:
  description: The backup that was asked for.
  returned: with O(state=present)
  type: dict
  contains:
    name:
      description: Name of the resource, which a restore refers to.
      type: str
    state:
      description: Empty before it starts, then Starting, Running, Suspended, Succeeded or Failed.
      type: str
    storage:
      description: Name of its storage.
      type: str
    destination:
      description: Where its data is.
      type: str
      sample: s3://backups/demo-2027-01-02-03:00:00-1ef4940b-ha9e5db3ed9c1-full
    completed:
      description: When it succeeded.
      type: str
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.backup import delete_backup, take_backup
from ..module_utils._operator.percona import refuse_beside_percona

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "storage": {"type": "str"},
    "backup": {"type": "str"},
    "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
    "delete_data": {"type": "bool"},
    "wait": {"type": "bool", "default": True},
    "timeout": {"type": "int", "default": 14400},
}


def run(task: Task) -> dict[str, Any]:
    task.name_server()
    refuse_beside_percona(task.client, [task.params["namespace"] or task.client.namespace])
    return take_backup(task) if task.params["state"] == "present" else delete_backup(task)


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
