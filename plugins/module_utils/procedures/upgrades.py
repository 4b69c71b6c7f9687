"""Which of a version service's images to take, and for how long they override the spec's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..objects import Object, dig

_MATRIX_KEYS = {
    "pxc": "pxc",
    "backup": "backup",
    "haproxy": "haproxy",
    "proxysql": "proxysql",
    "logcollector": "logCollector",
    "pmm": "pmm",
}
_IMAGE = re.compile(r"[A-Za-z0-9][-A-Za-z0-9._/:@]{0,511}")
_VERSION = re.compile(r"[0-9]{1,9}(?:[.-][0-9]{1,9}(?![A-Za-z]))+")
# Older releases tagged every sidecar image with the operator's version instead of its own.
_OPERATOR_REPOSITORY = "percona-xtradb-cluster-operator"


class Choice(NamedTuple):
    images: dict[str, str]
    refusals: list[str]


def is_enabled(apply: str) -> bool:
    return apply.lower() not in ("", "disabled", "never")


def version_in(image: str) -> str:
    """The version at the start of an image's tag, or nothing."""
    tag = image.partition("@")[0].rpartition("/")[2].partition(":")[2]
    match = _VERSION.match(tag.removeprefix("v"))
    return match[0] if match else ""


def is_older(image: str, than: str) -> bool:
    comparable = (_OPERATOR_REPOSITORY in image) == (_OPERATOR_REPOSITORY in than)
    return comparable and _precedes(version_in(image), version_in(than))


def choose_images(
    matrix: Object, current: Mapping[str, str], *, apply: str, server: str | None, pmm_major: int
) -> Choice:
    """`current` has the parts in use; `server` is the version of the data, None without data."""
    choice = Choice({}, [])
    for part, key in _MATRIX_KEYS.items():
        if part not in current:
            continue
        offers = dig(matrix, key) if isinstance(dig(matrix, key), dict) else {}
        versions = [name for name in offers if part != "pmm" or name.startswith(f"{pmm_major}.")]
        image = dig(offers, versions[0], "imagePath") if len(versions) == 1 else None
        if not isinstance(image, str) or not _IMAGE.fullmatch(image):
            refusal = f"it names no single {part} image"
        elif server is not None and is_older(image, current[part]):
            refusal = f"{image} is older than {current[part]}"
        elif part == "pxc" and server is not None:
            refusal = _server_refusal(versions[0], server, apply)
        elif part == "backup" and "pxc" not in choice.images:
            refusal = "its backup image belongs to a server that was not taken"
        else:
            refusal = ""
        if refusal:
            choice.refusals.append(refusal)
        else:
            choice.images[part] = str(image)
    return choice


def still_overriding(
    chosen: Mapping[str, str],
    chosen_over: Mapping[str, str],
    declared: Mapping[str, str],
    *,
    enabled: bool,
) -> dict[str, str]:
    """An edit of the spec's image wins, except an older one while upgrades are automatic."""
    return {
        part: image
        for part, image in chosen.items()
        if image != declared[part]
        and (
            declared[part] == chosen_over.get(part) or (enabled and is_older(declared[part], image))
        )
    }


def _server_refusal(offered: str, server: str, apply: str) -> str:
    new, old = _numbers(offered), _numbers(server)
    if not (new and old):
        return "it cannot be told whether its server is newer than the data"
    if _precedes(offered, server):
        return f"server {_dotted(new[:3])} is older than the data, which is at {_dotted(old[:3])}"
    if new[:2] != old[:2] and _numbers(apply)[:2] != new[:2]:
        series = _dotted(new[:2])
        return f"moving on to {series} needs spec.upgradeOptions.apply to name that series"
    return ""


def _numbers(version: str) -> tuple[int, ...]:
    match = _VERSION.match(version)
    return tuple(map(int, re.split("[.-]", match[0]))) if match else ()


def _precedes(version: str, other: str) -> bool:
    """As far as both go, since the tag 8.0 stands for any 8.0.x."""
    first, second = _numbers(version), _numbers(other)
    length = min(len(first), len(second))
    return first[:length] < second[:length]


def _dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
