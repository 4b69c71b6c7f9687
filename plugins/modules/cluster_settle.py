#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_settle
short_description: Repeat passes over Galera clusters until they match their resources
version_added: 0.1.0
description:
  - Runs every component again and again, shows progress and writes each cluster's status.
  - Fails as soon as it is plain that a cluster cannot go on, and says why.
  - Once a cluster is settled, fails for each Backup or Restore that M(pxc.k8s.cluster) applied and
    that has failed. A later run does not fail for it again.
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
  - pxc.k8s.clusters
options:
  wait:
    description: With V(false), take one pass and return.
    type: bool
    default: true
  timeout:
    description: Seconds to wait for each cluster. Running out loses nothing; the next run goes on.
    type: int
    default: 1800
  patience:
    description:
      - Return, and do not fail, once no step has been due for this many seconds, or when
        O(timeout) is over. For callers that come back by themselves, as the operator does.
    type: int
"""

EXAMPLES = r"""
- name: Finish whatever is under way
  pxc.k8s.cluster_settle:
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
clusters:
  description: Each cluster's C(name), C(namespace), C(state) and C(host).
  returned: success
  type: list
  elements: dict
"""

from typing import Any

from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.runner import dry_pass, read_cluster, run_pass
from ..module_utils._engine.settle import blocked_error, settle, settle_briefly
from ..module_utils._engine.summary import announce, outcome_of
from ..module_utils._engine.targets import CLUSTERS_OPTION, Journal, targets

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "clusters": CLUSTERS_OPTION,
    "wait": {"type": "bool", "default": True},
    "timeout": {"type": "int", "default": 1800},
    "patience": {"type": "int"},
}


def run(task: Task) -> dict[str, Any]:
    client, journal, clusters = task.client, Journal(task), []
    for name, namespace in targets(task):
        if task.check_mode:
            ctx = journal.add(dry_pass(client, read_cluster(client, name, namespace)))
        elif task.params["patience"] is not None:
            limits = {key: task.params[key] for key in ("patience", "timeout")}
            ctx = settle_briefly(task, name, namespace, journal=journal, **limits)
        elif task.params["wait"]:
            ctx = settle(task, name, namespace, timeout=task.params["timeout"], journal=journal)
        else:
            ctx = journal.add(run_pass(client, name, namespace))
            if ctx.report.blocked and not ctx.report.due:
                raise blocked_error(ctx)
        announce(task, ctx)
        clusters.append(outcome_of(ctx))
    return journal.result() | {"clusters": clusters}


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
