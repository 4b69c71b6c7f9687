"""This release of the collection. A test keeps the number equal to galaxy.yml's."""

from __future__ import annotations

RELEASE = "0.2.0"


def is_newer_release(release: str) -> bool:
    return [int(part) for part in release.split(".")] > [int(part) for part in RELEASE.split(".")]
