"""What a module's `run` is given, and how it runs when it is shipped as an ordinary module."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from ansible.module_utils.basic import AnsibleModule, missing_required_lib

from .._base.errors import PxcError
from .._kube.auth import AUTH_ARG_SPEC
from .._kube.client import Client

__all__ = ["AUTH_ARG_SPEC", "Task", "run_module"]

_IMPORT_NAMES = {
    "cronsim": "cronsim",
    "cryptography": "cryptography",
    "jmespath": "jmespath",
    "kubernetes": "kubernetes",
    "pydantic": "pydantic",
    "PyMySQL": "pymysql",
    "PyYAML": "yaml",
}
# What a module needs unless it lists less in its LIBRARIES.
ALL_LIBRARIES = tuple(_IMPORT_NAMES)


def _ignore(text: str) -> None:
    """Where lines go when nobody listens."""


@dataclass
class Task:
    params: dict[str, Any]
    check_mode: bool = False
    diff: bool = False
    progress: Callable[[str], None] = _ignore
    warn: Callable[[str], None] = _ignore
    key_folder: str | None = None
    # For the result of a failure.
    changed: bool = False

    @cached_property
    def client(self) -> Client:
        return Client(self.params, key_folder=self.key_folder)

    def name_server(self) -> None:
        self.progress(f"Kubernetes: {self.client.where}")

    def perform(self, run: Callable[[Task], dict[str, Any]]) -> dict[str, Any]:
        try:
            return {"changed": False} | run(self)
        except PxcError as error:
            wrote = "client" in vars(self) and self.client.has_changed_objects
            return {"changed": self.changed or wrote, "failed": True, "msg": str(error)}
        finally:
            if "client" in vars(self):
                self.client.close()


def missing_libraries(libraries: Collection[str]) -> list[str]:
    return [name for name in libraries if find_spec(_IMPORT_NAMES[name]) is None]


class _DiscreetModule(AnsibleModule):  # type: ignore[misc]
    def log(self, msg: str, log_args: object = None) -> None:
        """Ansible would write the arguments, Secrets among them, to the host's system log."""


def run_module(
    argument_spec: Mapping[str, Any],
    run: Callable[[Task], dict[str, Any]],
    libraries: Collection[str] = ALL_LIBRARIES,
) -> None:
    module = _DiscreetModule(argument_spec=argument_spec, supports_check_mode=True)
    lines: list[str] = []
    if missing := missing_libraries(libraries):
        result = {"failed": True, "msg": missing_required_lib(", ".join(missing))}
    else:
        task = Task(module.params, module.check_mode, module._diff, lines.append, module.warn)
        result = task.perform(run)
    if lines:
        result["progress"] = lines
    # Ansible echoes the arguments unless the result has this key.
    result["invocation"] = {}
    (module.fail_json if result.get("failed") else module.exit_json)(**result)
