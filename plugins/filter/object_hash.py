# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The hash of a Kubernetes object, as a filter."""

from __future__ import annotations

DOCUMENTATION = r"""
name: object_hash
short_description: The hash that k8s_reconcile gives to a Kubernetes object
version_added: 0.1.0
author: The pxc.k8s developers
description:
  - The same value as from the module M(pxc.k8s.object_hash), which says what counts in it.
positional: salt
options:
  _input:
    description: A Kubernetes object.
    type: dict
    required: true
  salt:
    description: A secret text. The result is then an HMAC, and covers the values of a Secret.
    type: str
"""

EXAMPLES = r"""
# In a pod template, these restart the pods when their settings or their passwords change.
annotations:
  example.com/settings: "{{ shop_config_map | pxc.k8s.object_hash }}"
  example.com/passwords: "{{ shop_secret | pxc.k8s.object_hash(salt=shop_salt) }}"
"""

RETURN = r"""
_value:
  description: 64 hexadecimal digits.
  type: str
"""

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils._base.errors import PxcError
from ..module_utils._kube.desired import object_hash
from ..module_utils._spec.documents import load_documents
from ..plugin_utils.plain import plain


def hash_filter(obj: Any, salt: str = "") -> str:
    if not isinstance(obj, Mapping) or "items" in obj:
        raise AnsibleFilterError("object_hash takes one Kubernetes object, as a dictionary.")
    try:
        return object_hash(load_documents(plain(obj))[0], str(salt))
    except PxcError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., str]]:
        return {"object_hash": hash_filter}
