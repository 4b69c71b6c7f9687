#!/usr/bin/python
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The hash of Kubernetes objects."""

from __future__ import annotations

DOCUMENTATION = r"""
module: object_hash
short_description: Compute the hash that k8s_reconcile gives to Kubernetes objects
version_added: 0.1.0
author: The pxc.k8s developers (!UNKNOWN)
description:
  - Returns the SHA-256 that M(pxc.k8s.k8s_reconcile) stores in C(percona.com/last-config-hash).
    It needs no cluster.
  - The order of keys, the spelling of quantities, nulls, C(status), the namespace, owners and the
    server's own metadata make no difference.
  - Of a Secret only the keys count, unless O(salt) is given, since a plain hash of a weak password
    gives it away.
options:
  definition:
    description: The objects, as a dictionary, the path of a YAML file, or a list of these.
    type: raw
    required: true
  salt:
    description: A secret text. The result is then an HMAC, and covers the values of a Secret.
    type: str
seealso:
  - plugin: pxc.k8s.object_hash
    plugin_type: filter
extends_documentation_fragment:
  - pxc.k8s.attributes.read_only
  - pxc.k8s.attributes
"""

EXAMPLES = r"""
- name: Hash the objects in a file
  pxc.k8s.object_hash:
    definition: shop.yaml
  register: shop
"""

RETURN = r"""
hashes:
  description: The hash of each object, in the order given.
  returned: success
  type: list
  elements: str
hash:
  description: The object's hash, as 64 hexadecimal digits.
  returned: when there is exactly one object
  type: str
"""

from typing import Any

from ..module_utils._core.task import Task, run_module
from ..module_utils._kube.desired import object_hash

LIBRARIES = ()
ARGUMENT_SPEC = {
    "definition": {"type": "raw", "required": True},
    "salt": {"type": "str", "no_log": True},
}


def run(task: Task) -> dict[str, Any]:
    hashes = [object_hash(obj, task.params["salt"] or "") for obj in task.params["definition"]]
    return {"hashes": hashes} | ({"hash": hashes[0]} if len(hashes) == 1 else {})


def main() -> None:
    run_module(ARGUMENT_SPEC, run, LIBRARIES)


if __name__ == "__main__":
    main()
