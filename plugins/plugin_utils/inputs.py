"""What a task takes from its play besides its arguments: access, folders and vault passwords."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible import context
from ansible.errors import AnsibleError

from ..module_utils._core.task import AUTH_ARG_SPEC
from ..module_utils._spec.limits import InputError

_ACCESS_VARIABLES = {"context": "pxc_context", "kubeconfig": "pxc_kubeconfig"}
_COLLECTION = Path(__file__).resolve().parents[2]
_ALIASES = {
    alias: name for name, spec in AUTH_ARG_SPEC.items() for alias in spec.get("aliases", ())
}


def with_access(
    arguments: dict[str, Any],
    variables: Mapping[str, Any],
    module_defaults: Sequence[Mapping[str, Any]],
    template: Callable[[Any], Any],
) -> dict[str, Any]:
    """Ansible gives no other collection the defaults of kubernetes.core's group."""
    inherited: dict[str, Any] = {}
    for defaults in module_defaults:
        group = template(defaults.get("group/kubernetes.core.k8s", {}))
        inherited |= {_ALIASES.get(key, key): value for key, value in group.items()}
    for option, variable in _ACCESS_VARIABLES.items():
        if variable in variables:
            inherited[option] = template(variables[variable])
    given = {_ALIASES.get(key, key) for key in arguments}
    return {
        key: inherited[key] for key in inherited.keys() & AUTH_ARG_SPEC.keys() - given
    } | arguments


def folders_of(variables: Mapping[str, Any]) -> list[Path]:
    """Those of the user's role, playbooks and inventory, each with its `files`."""
    playbooks = [Path(path).absolute().parent for path in context.CLIARGS.get("args") or ()]
    places = [*variables.get("ansible_search_path", ()), *playbooks, variables.get("inventory_dir")]
    ours = (_COLLECTION / "playbooks", _COLLECTION / "roles")
    return [
        Path(place) / below
        for place in filter(None, places)
        if not any(map(Path(place).resolve().is_relative_to, ours))
        for below in ("", "files")
    ]


def decrypt(loader: Any, ciphertext: str) -> str:
    try:
        return str(loader.load(f"!vault {json.dumps(ciphertext)}"))
    except AnsibleError:
        raise InputError(
            "is encrypted with ansible-vault, and no password that was given opens it"
        ) from None
