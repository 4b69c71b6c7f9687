#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: connection_info
short_description: How to connect to a Galera cluster
version_added: 0.2.0
description:
  - Returns the endpoints inside Kubernetes, the certificate authority and, if asked, the login of
    one of the users in C(spec.users).
author: The pxc.k8s developers (!UNKNOWN)
extends_documentation_fragment:
  - kubernetes.core.k8s_auth_options
  - pxc.k8s.attributes
  - pxc.k8s.cluster
options:
  user:
    description: A declared user. The result then holds a password, so the task needs C(no_log).
    type: str
"""

EXAMPLES = r"""
- name: Learn how the shop connects
  pxc.k8s.connection_info:
    name: demo
    namespace: shop
    user: shop
  register: database
  no_log: true
"""

RETURN = r"""
host:
  description: The Service for writes.
  returned: success
  type: str
  sample: demo-haproxy.shop
read_host:
  description: The Service for reads. The same as RV(host) if there is no other.
  returned: success
  type: str
  sample: demo-haproxy-replicas.shop
port:
  description: The port of both.
  returned: success
  type: int
ca:
  description: The authorities to trust, as PEM. Empty without TLS.
  returned: success
  type: str
login:
  description: The C(user), its C(password) and first C(database), and the name of its C(secret).
  returned: with O(user)
  type: dict
"""

from typing import Any

from ..module_utils._base.errors import PxcError
from ..module_utils._core.context import Pass
from ..module_utils._core.secrets import read_secret
from ..module_utils._core.task import AUTH_ARG_SPEC, Task, run_module
from ..module_utils._engine.last_good_spec import with_usable_spec
from ..module_utils._engine.runner import read_cluster
from ..module_utils._features.accounts.manifests import connection_name, endpoints
from ..module_utils._spec.cluster import parse_cluster

ARGUMENT_SPEC = AUTH_ARG_SPEC | {
    "name": {"type": "str", "required": True},
    "namespace": {"type": "str"},
    "user": {"type": "str"},
}
SECRET_OPTION = "user"


def run(task: Task) -> dict[str, Any]:
    client, params = task.client, task.params
    stored = read_cluster(client, params["name"], params["namespace"] or client.namespace)
    resource = with_usable_spec(client, stored)
    view = Pass(client, resource, parse_cluster(resource), dry=True)
    result: dict[str, Any] = dict(endpoints(view.cluster, view.get))
    return result | {"login": _login(view, params["user"])} if params["user"] else result


def _login(view: Pass, user: str) -> dict[str, str]:
    if all(declared.name != user for declared in view.cluster.spec.users):
        raise PxcError(f"cluster {view.name} has no user {user} in spec.users")
    name = connection_name(view.cluster, user)
    values = read_secret(view, name)
    if values.get("username") != user:
        raise PxcError(f"user {user} has not been created yet: run deploy")
    database = values.get("database", "")
    return {"user": user, "password": values["password"], "database": database, "secret": name}


def main() -> None:
    run_module(ARGUMENT_SPEC, run)


if __name__ == "__main__":
    main()
