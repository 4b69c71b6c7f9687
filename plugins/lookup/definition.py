# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A variable that holds resources, with Percona's placeholders left as they are."""

from __future__ import annotations

DOCUMENTATION = r"""
name: definition
short_description: The value of a variable that holds clusters' resources
version_added: 0.2.0
author: The pxc.k8s developers
description:
  - Like P(ansible.builtin.vars#lookup), but arithmetic on C(containerMemoryLimit) is kept.
    Percona's resources write it in the same braces as Ansible's templates.
  - The roles and playbooks read C(pxc_cr) with it.
options:
  _terms:
    description: The name of a variable. One that is not defined gives nothing.
    required: true
"""

EXAMPLES = r"""
- name: Apply a resource from a variable
  pxc.k8s.cluster:
    definition: "{{ query('pxc.k8s.definition', 'shop_resource') }}"
"""

RETURN = r"""
_raw:
  description: The values.
  type: list
"""

from collections import ChainMap
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils.inputs import folders_of
from ..plugin_utils.memory_limit import MEMORY_LIMIT, with_braces
from ..plugin_utils.plain import plain


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[str], variables: dict[str, Any], **_options: Any) -> list[Any]:
        # In an imported playbook, a lookup of a template would search the collection's folder only.
        folders = {"ansible_search_path": list(map(str, folders_of(variables)))}
        known: ChainMap[str, Any] = ChainMap(folders, variables, MEMORY_LIMIT)
        # Not a copy of the templar: before ansible-core 2.19, lookups would not see its variables.
        templar, before = self._templar, self._templar.available_variables
        templar.available_variables = known
        try:
            values = [templar.template(variables[name]) for name in terms if name in variables]
            return [with_braces(plain(value)) for value in values]
        finally:
            templar.available_variables = before
