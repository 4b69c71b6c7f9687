"""The action behind every module: it runs in the worker itself when the connection is local."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import ModuleType
from typing import Any

from ansible import constants
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.parameters import remove_values
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils._base.errors import PxcError
from ..module_utils._core.task import ALL_LIBRARIES, Task, missing_libraries
from ..module_utils._spec.documents import load_documents
from .inputs import decrypt, folders_of, with_access
from .plain import plain

_STDOUT_IS_JSON = "json" in constants.DEFAULT_STDOUT_CALLBACK


class Runner(ActionBase):  # type: ignore[misc]
    module: ModuleType

    _supports_check_mode = True
    _supports_async = True

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        arguments, variables = dict(self._task.args), task_vars or {}
        if "kubeconfig" in self.module.ARGUMENT_SPEC:
            defaults = self._task.module_defaults or ()
            arguments = with_access(arguments, variables, defaults, self._templar.template)
        arguments = plain(arguments)
        self._prefix = _prefix_for(variables.get("inventory_hostname", "localhost"))
        try:
            if getattr(self.module, "SECRET_OPTION", None) in arguments and not self._task.no_log:
                option = self.module.SECRET_OPTION
                raise PxcError(f"with {option} the result holds a password: set no_log: true")
            if (source := arguments.get("definition")) is not None:
                opener = partial(decrypt, self._loader)
                arguments["definition"] = plain(
                    load_documents(source, folders_of(variables), opener)
                )
        except PxcError as error:
            return wrap_var({"changed": False, "failed": True, "msg": str(error)})
        if self._can_run_here():
            result = self._run_here(arguments)
        else:
            result = self._ship(arguments, task_vars)
        if result.get("failed") and self._task.no_log and hasattr(self.module, "SECRET_OPTION"):
            # The no_log that we asked for must not hide why it failed.
            Display().warning(result["msg"])
        # Before ansible-core 2.19, text in a result counts as a template unless it is marked.
        return wrap_var(result)

    def _can_run_here(self) -> bool:
        return (
            self._connection.transport == "local"
            and not self._connection.become
            and not self._task.async_val
            # The host's ansible_python_interpreter may have what Ansible's own Python lacks.
            and not missing_libraries(getattr(self.module, "LIBRARIES", ALL_LIBRARIES))
        )

    def _ship(self, arguments: dict[str, Any], task_vars: dict[str, Any] | None) -> Any:
        detached = bool(self._task.async_val) and not self._connection.has_native_async
        result = self._execute_module(
            module_args=arguments, task_vars=task_vars, wrap_async=detached
        )
        if not detached:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        # A module that refuses its arguments echoes them all.
        result.pop("invocation", None)
        return result

    def _run_here(self, arguments: dict[str, Any]) -> Any:
        variables: dict[str, Any] = {}
        self._compute_environment_string(variables)
        warnings: list[str] = []
        with _environment(variables):
            checked = ArgumentSpecValidator(self.module.ARGUMENT_SPEC).validate(arguments)
            if checked.error_messages:
                problems = "; ".join(checked.error_messages)
                result = {"failed": True, "msg": f"Bad arguments: {problems}"}
            else:
                _end_with(os.getppid())
                task = Task(
                    checked.validated_parameters,
                    bool(self._task.check_mode),
                    bool(self._task.diff),
                    self._show,
                    warnings.append,
                    # A worker skips exit handlers; Ansible itself removes this folder.
                    constants.DEFAULT_LOCAL_TMP,
                )
                result = task.perform(self.module.run)
        if not self._task.no_log:
            for warning in warnings:
                Display().warning(warning)
        hidden = checked._no_log_values
        return remove_values(plain(result), hidden) if hidden else plain(result)

    def _show(self, text: str) -> None:
        if not self._task.no_log:
            Display().display(self._prefix + text, stderr=_STDOUT_IS_JSON)


def _prefix_for(host: str) -> str:
    return "" if host == "localhost" else f"[{host}] "


@contextmanager
def _environment(variables: dict[str, Any]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update({str(name): str(value) for name, value in variables.items()})
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@cache
def _end_with(parent: int) -> None:
    """A worker outlives a killed ansible-playbook, and would go on changing the cluster unseen."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
