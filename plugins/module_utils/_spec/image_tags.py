"""Versions, as images' tags and servers state them."""

from __future__ import annotations

import re

_VERSION = re.compile(r"[0-9]{1,9}(?:[.-][0-9]{1,9}(?![A-Za-z]))+")
# A tag below this counts the releases of an image, as the bundled one's does.
_FIRST_SERVER = (5, 7)


def version_in(image: str) -> str:
    """The version at the start of an image's tag, or nothing."""
    tag = image.partition("@")[0].rpartition("/")[2].partition(":")[2]
    match = _VERSION.match(tag.removeprefix("v"))
    return match[0] if match else ""


def server_in(image: str) -> str:
    """The server's version, if the tag can be one."""
    version = version_in(image)
    return version if _numbers(version) >= _FIRST_SERVER else ""


def series_of(version: str) -> str:
    """Such as 8.0, or nothing."""
    return ".".join(map(str, _numbers(version)[:2]))


def release_of(version: str) -> str:
    """Such as 8.0.42, without the build."""
    return ".".join(map(str, _numbers(version)[:3]))


def precedes(version: str, other: str) -> bool:
    """As far as both go, since the tag 8.0 stands for any 8.0.x."""
    first, second = _numbers(version), _numbers(other)
    length = min(len(first), len(second))
    return first[:length] < second[:length]


def _numbers(version: str) -> tuple[int, ...]:
    match = _VERSION.match(version)
    return tuple(map(int, re.split("[.-]", match[0]))) if match else ()
