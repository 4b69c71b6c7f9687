"""Which API server to talk to, and as whom, from the same options as kubernetes.core."""

from __future__ import annotations

import copy
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from ansible_collections.kubernetes.core.plugins.module_utils import args_common

from .._base.errors import PxcError

with suppress(ImportError):
    import urllib3
    import yaml
    from kubernetes.client import Configuration
    from kubernetes.config import ConfigException, incluster_config, kube_config

# no_log on an inline kubeconfig would blank words such as "default" all over a result. No task
# echoes its arguments, so the option needs none.
AUTH_ARG_SPEC: dict[str, Any] = args_common.AUTH_ARG_SPEC | {
    "kubeconfig": {"type": "raw", "no_log": False}
}

_CONFIGURED_BY = {
    "host": "host",
    "verify_ssl": "validate_certs",
    "ssl_ca_cert": "ca_cert",
    "cert_file": "client_cert",
    "key_file": "client_key",
    "proxy": "proxy",
    "no_proxy": "no_proxy",
}
_ENOUGH_WITH_HOST = (("api_key",), ("username", "password"), ("client_cert", "client_key"))


class Access:
    """The settings for connections, and the headers that identify the caller."""

    def __init__(self, params: Mapping[str, Any], key_folder: str | None = None) -> None:
        self._options = _with_environment(params)
        self._source = Configuration()
        self._refreshing = threading.Lock()
        self.namespace = "default"
        self.context = ""
        self.in_cluster = False
        self._load(key_folder)
        # The library rewrites its own copy whenever it refreshes a token.
        self.settings = copy.copy(self._source)
        for setting, option in _CONFIGURED_BY.items():
            if option in self._options:
                setattr(self.settings, setting, self._options[option])
        self.settings.host = self.settings.host.rstrip("/")
        proxy_headers = self._options["proxy_headers"]
        self.settings.proxy_headers = urllib3.util.make_headers(**proxy_headers)
        self.proxy_login: str | None = proxy_headers.get("proxy_basic_auth")

    def headers(self) -> list[tuple[str, str]]:
        groups = self._options.get("impersonate_groups", [])
        headers = [
            ("Authorization", self._authorization()),
            ("Impersonate-User", self._options.get("impersonate_user", "")),
            *(("Impersonate-Group", group) for group in groups),
        ]
        return [(name, value.strip()) for name, value in headers if value]

    def _authorization(self) -> str:
        options = self._options
        if "api_key" in options:
            return f"Bearer {options['api_key']}"
        if "username" in options and "password" in options:
            login = f"{options['username']}:{options['password']}"
            return urllib3.util.make_headers(basic_auth=login)["authorization"]
        with self._refreshing, _credential_failures():
            # The library renamed its key between the versions that we support.
            token = self._source.get_api_key_with_prefix("BearerToken")
            return str(token or self._source.api_key.get("authorization", ""))

    def _load(self, key_folder: str | None) -> None:
        options = self._options
        if "host" in options and any(options.keys() >= set(names) for names in _ENOUGH_WITH_HOST):
            return
        kubeconfig = options.get("kubeconfig") or os.environ.get("KUBECONFIG")
        if not kubeconfig and "context" not in options:
            with suppress(ConfigException):
                incluster_config.load_incluster_config(self._source)
                account = Path(incluster_config.SERVICE_TOKEN_FILENAME).parent
                self.namespace = (account / "namespace").read_text().strip()
                self.in_cluster = True
                return
        self._load_kubeconfig(kubeconfig or "~/.kube/config", key_folder)

    def _load_kubeconfig(self, kubeconfig: Any, key_folder: str | None) -> None:
        inline = isinstance(kubeconfig, dict)
        label = "The inline kubeconfig" if inline else f"The kubeconfig {kubeconfig}"
        if not inline:
            _require_file(kubeconfig)
        try:
            loader = self._loader(kubeconfig, key_folder)
            with _credential_failures():
                loader.load_and_set(self._source)
        except (ConfigException, OSError) as error:
            # The library names a list entry by printing it, credentials included.
            raise PxcError(f"{label} cannot be used: {str(error).partition('{')[0]}") from None
        except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
            raise PxcError(f"{label} is not a well-formed kubeconfig.") from None
        if not getattr(loader, "host", "") and "host" not in self._options:
            raise PxcError(f"{label} names no server for its context.")
        self.namespace = loader.current_context["context"].get("namespace") or "default"
        self.context = loader.current_context["name"]

    def _loader(self, kubeconfig: Any, key_folder: str | None) -> Any:
        """The library's `load_kube_config` would not tell the context's namespace."""
        options = {"active_context": self._options.get("context"), "temp_file_path": key_folder}
        if isinstance(kubeconfig, dict):
            return kube_config.KubeConfigLoader(kubeconfig, config_base_path=None, **options)
        files = kube_config.KubeConfigMerger(kubeconfig)
        if files.config is None:
            raise ConfigException("it is empty")
        save = files.save_changes if self._options.get("persist_config") else None
        return kube_config.KubeConfigLoader(
            files.config, config_base_path=None, config_persister=save, **options
        )


def _require_file(paths: Any) -> None:
    if not isinstance(paths, str) or "\n" in paths or paths.startswith("{"):
        raise PxcError("kubeconfig must be a path or a dictionary; pass text through from_yaml.")
    if not any(Path(path).expanduser().is_file() for path in paths.split(os.pathsep)):
        raise PxcError(
            f"There is no kubeconfig at {paths}. "
            "Set KUBECONFIG or the kubeconfig option to the cluster's kubeconfig."
        )


@contextmanager
def _credential_failures() -> Iterator[None]:
    """The library only logs a failed credential plugin, and would go on as nobody."""
    log = BufferingHandler(capacity=100)
    log.addFilter(lambda record: record.module == "kube_config" and record.levelname == "ERROR")
    logging.root.addHandler(log)
    try:
        yield
    finally:
        logging.root.removeHandler(log)
    if log.buffer:
        raise PxcError(f"The kubeconfig's credential plugin failed: {log.buffer[0].getMessage()}")


def _with_environment(params: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, by the task or else by their K8S_AUTH_ variable."""
    options = {}
    for name, spec in AUTH_ARG_SPEC.items():
        value = params.get(name)
        if name == "proxy_headers":
            value = value or {key: _variable(f"{name}_{key}") for key in spec["options"]}
        elif value is None:
            value = next(filter(None, map(_variable, [name, *spec.get("aliases", [])])), None)
            if value and spec.get("type") == "bool":
                value = value.lower() not in ("0", "false", "no")
            elif value and spec.get("type") == "list":
                value = value.split(",")
        if value not in (None, ""):
            options[name] = value
    return options


def _variable(option: str) -> str | None:
    return os.environ.get(f"K8S_AUTH_{option.upper()}")
