# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which clusters a role works on."""

from __future__ import annotations

DOCUMENTATION = r"""
name: role_clusters
short_description: The clusters that a role of this collection works on by default
version_added: 0.2.0
author: The pxc.k8s developers
description:
  - Those that M(pxc.k8s.cluster) has stored, unless O(name) names another.
positional: name, namespace
options:
  _input:
    description: The result of M(pxc.k8s.cluster), or an empty dictionary.
    type: dict
    required: true
  name:
    description: The name of a cluster.
    type: str
  namespace:
    description: Its namespace.
    type: str
"""

EXAMPLES = r"""
clusters: "{{ applied | default({}) | pxc.k8s.role_clusters('demo', 'shop') }}"
"""

RETURN = r"""
_value:
  description: Each cluster's C(name) and C(namespace).
  type: list
  elements: dict
"""

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError


def role_clusters(applied: Mapping[str, Any], name: str = "", namespace: str = "") -> list[Any]:
    if any(
        not name or (name == cluster["name"] and namespace in ("", cluster["namespace"]))
        for cluster in applied.get("clusters", ())
    ):
        return list(applied["stored"])
    if not name:
        raise AnsibleFilterError("say which cluster: set pxc_name, or run pxc.k8s.resources first")
    return [{"name": name, "namespace": namespace}]


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"role_clusters": role_clusters}
