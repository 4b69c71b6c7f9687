"""What the user's my.cnf sets, and the settings derived from the memory limit where it does not."""

from __future__ import annotations

import re

from ..._spec.cluster import Cluster

# Percona's images write the redo log once a second, so a power cut of all nodes would lose commits.
SYNCED_COMMITS = ("innodb_flush_log_at_trx_commit = 1", "sync_binlog = 1")

_MIB = 2**20
_DEFAULT_CHUNK = 128 * _MIB
_BYTES_PER_CONNECTION = 12582880
_LEAST_HEADROOM = 10**9


def has_option(cluster: Cluster, option: str) -> bool:
    """Whether [mysqld] sets the option, in this very spelling, as Percona's operator reads it."""
    section = ""
    for line in map(str.strip, cluster.spec.pxc.configuration.splitlines()):
        if line.startswith("["):
            section = line[1:].partition("]")[0]
        elif section == "mysqld" and re.split(r"[=:#;]", line)[0].strip() == option:
            return True
    return False


def auto_tuned(cluster: Cluster, memory: int) -> str:
    settings: dict[str, int] = {}
    if not has_option(cluster, "innodb_buffer_pool_size"):
        settings |= _buffer_pool(memory)
    if not has_option(cluster, "max_connections"):
        settings["max_connections"] = memory // _BYTES_PER_CONNECTION
    return "\n".join(["[mysqld]", *(f"{name} = {value}" for name, value in settings.items())])


def _buffer_pool(memory: int) -> dict[str, int]:
    size = memory // 100 * 75
    if memory - size < _LEAST_HEADROOM:
        size = memory // 100 * 50
    size += -size % _DEFAULT_CHUNK
    if size <= 1024 * _MIB:
        return {"innodb_buffer_pool_size": size}
    # InnoDB splits a larger pool into 8 instances, and would round it up to whole chunks.
    chunk = (size // 8 // _MIB + 1) * _MIB
    return {"innodb_buffer_pool_chunk_size": chunk, "innodb_buffer_pool_size": chunk * 8}
