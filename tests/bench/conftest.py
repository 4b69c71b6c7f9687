"""Benchmarks print figures. They fail only when a command does, never for being slow."""

from tests.lab.conftest import cluster, new_cluster

__all__ = ["cluster", "new_cluster"]
