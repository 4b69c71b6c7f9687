#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: restore
short_description: Replace the data of a Galera cluster by a backup
version_added: 0.1.0
author: The pxc.k8s developers (!UNKNOWN)
description:
  - Creates a PerconaXtraDBClusterRestore, carries it out and waits for it. No operator is needed.
  - The old data is deleted only when every restored table opens, and a replay is shown to have
    reached its target. After a failure the cluster serves its old data again.
  - Run again after an interruption, it finishes the same restore.
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.cluster
  - pxc.k8s.attributes
attributes:
  diff_mode:
    support: none
options:
  backup:
    description: Name of a backup in that namespace, of this cluster or another.
    type: str
  backup_source:
    description: Instead of O(backup), a backup's place, as in a Restore's C(spec.backupSource).
    type: dict
  replay_until:
    description:
      - Replay binlogs on top of the backup. V(latest) replays all; a time or a GTID stops just
        before it.
      - A time is in UTC unless it names an offset.
    type: str
  skip:
    description: Replay all binlogs but these transactions, given as GTIDs with commas between.
    type: str
  binlog_source:
    description:
      - Where the binlogs are, as in a Restore's C(spec.pitr.backupSource).
      - Defaults to the storage of the cluster's own collector.
    type: dict
  unsafe_pitr:
    description: Replay even if transactions before the target are missing, or may be.
    type: bool
    default: false
  accept_damage:
    description: Keep the restored data even if some of its tables do not open.
    type: bool
    default: false
  restore:
    description:
      - Name of the Restore. With a name the task restores once, however often it runs.
      - Defaults to C(restore) and the time.
    type: str
  wait:
    description: Wait for the end. Otherwise only a later run, or the operator, takes it further.
    type: bool
    default: true
  timeout:
    description: Seconds to wait.
    type: int
    default: 86400
"""

EXAMPLES = r"""
- name: Go back to just before a mistake, once
  pxc.k8s.restore:
    name: demo
    namespace: demo
    backup: nightly
    replay_until: "2027-01-02T09:30:00Z"
    restore: before-the-drop

- name: Fill a cluster from another's backup
  pxc.k8s.restore:
    name: staging
    namespace: staging
    backup_source:
      destination: s3://backups/demo-2027-01-02-03:00:00-full
      storageName: s3
"""

RETURN = r"""
restore:
  description: The Restore.
  returned: unless it was refused before it was created
  type: dict
  contains:
    name:
      description: Name of the resource.
      type: str
    state:
      description: Its C(status.state), which ends as Succeeded or Failed.
      type: str
    comments:
      description: What it is doing, or why it failed.
      type: str
    completed:
      description: When it succeeded.
      type: str
changes:
  description: The steps that were taken, or in check mode would be.
  returned: success
  type: list
  elements: str
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.commands.restore import restore_cluster
from ..module_utils._operator.percona import refuse_beside_percona

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "backup": {"type": "str"},
    "backup_source": {"type": "dict"},
    "replay_until": {"type": "str"},
    "skip": {"type": "str"},
    "binlog_source": {"type": "dict"},
    "unsafe_pitr": {"type": "bool", "default": False},
    "accept_damage": {"type": "bool", "default": False},
    "restore": {"type": "str"},
    "wait": {"type": "bool", "default": True},
    "timeout": {"type": "int", "default": 86400},
}


def run(task: Task) -> dict[str, Any]:
    task.name_server()
    refuse_beside_percona(task.client, [task.params["namespace"] or task.client.namespace])
    return restore_cluster(task)


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
