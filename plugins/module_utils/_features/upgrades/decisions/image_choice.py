"""Which of a version service's images to take, and for how long they override the spec's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...._base.objects import Object, dig
from ...._spec.image_tags import precedes, release_of, series_of, version_in

_MATRIX_KEYS = {
    "pxc": "pxc",
    "backup": "backup",
    "haproxy": "haproxy",
    "proxysql": "proxysql",
    "logcollector": "logCollector",
    "pmm": "pmm",
}
_IMAGE = re.compile(r"[A-Za-z0-9][-A-Za-z0-9._/:@]{0,511}")
# Older releases tagged every sidecar image with the operator's version instead of its own.
_OPERATOR_REPOSITORY = "percona-xtradb-cluster-operator"


class ImageChoice(NamedTuple):
    images: dict[str, str]
    refusals: list[str]


def is_enabled(apply: str) -> bool:
    return apply.lower() not in ("", "disabled", "never")


def is_older(image: str, than: str) -> bool:
    comparable = (_OPERATOR_REPOSITORY in image) == (_OPERATOR_REPOSITORY in than)
    return comparable and precedes(version_in(image), version_in(than))


def choose_images(
    matrix: Object, current: Mapping[str, str], *, apply: str, server: str | None, pmm_major: int
) -> ImageChoice:
    """`current` has the parts in use; `server` is the version of the data, None without data."""
    choice = ImageChoice({}, [])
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
    series = series_of(offered)
    if not (series and series_of(server)):
        return "it cannot be told whether its server is newer than the data"
    if precedes(offered, server):
        return (
            f"server {release_of(offered)} is older than the data, which is at {release_of(server)}"
        )
    if series not in (series_of(server), series_of(apply)):
        return f"moving on to {series} needs spec.upgradeOptions.apply to name that series"
    return ""
