"""Whether a server's image may be started on the cluster's data, which only moves forward."""

from __future__ import annotations

from typing import NamedTuple

from ...._spec.image_tags import precedes, release_of, series_of, server_in, version_in


class Data(NamedTuple):
    """What wrote the data. `server` is empty if only the members' image is known."""

    server: str
    image: str


def is_too_old(image: str, data: Data) -> bool:
    """As far as its tag tells. Tags that were not the server's version before tell nothing."""
    tagged = series_of(version_in(data.image))
    own_numbering = tagged not in ("", series_of(data.server))
    if image == data.image or (own_numbering and _repository(image) == _repository(data.image)):
        return False
    return precedes(release_of(server_in(image)), release_of(data.server))


def suits_as_default(image: str, server: str, data: Data) -> bool:
    """Nobody asked for this image, so it must be known to stay in the data's series."""
    written = data.server or server_in(data.image)
    same_series = series_of(server) == series_of(written)
    older = precedes(release_of(server), release_of(written))
    return image == data.image or (same_series and not older)


def _repository(image: str) -> str:
    return image.partition("@")[0].rpartition("/")[2].partition(":")[0]
