"""The live state of many objects, in as few requests as will do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .._base import kinds
from .._base.kinds import Kind
from .._base.objects import Object, dig, name_of
from .client import ApiError, Client
from .transport import CONNECTIONS

# A request costs about as much as this many more objects in a list.
_OBJECTS_PER_REQUEST = 10
_FEWEST_FOR_A_LIST = 3

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def concurrently(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The results in order. After a failure, work that has not started is dropped."""
    if len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        return list(pool.map(work, items))


def read_objects(client: Client, objects: Sequence[Object]) -> list[Object | None]:
    """For each object the live one; None if there is none, or its kind is not served."""
    groups: dict[tuple[Kind, str | None], list[int]] = defaultdict(list)
    for index, obj in enumerate(objects):
        if kind := client.find_kind(obj["apiVersion"], obj["kind"]):
            groups[kind, dig(obj, "metadata", "namespace")].append(index)
    pages = concurrently(lambda group: _page(client, *group, len(groups[group])), list(groups))
    found: list[Object | None] = [None] * len(objects)
    unknown = []
    for members, (page, complete) in zip(groups.values(), pages, strict=True):
        for index in members:
            found[index] = page.get(name_of(objects[index]))
            if found[index] is None and not complete:
                unknown.append(index)
    fetched = concurrently(client.reread, [objects[index] for index in unknown])
    for index, live in zip(unknown, fetched, strict=True):
        found[index] = live
    return found


def _page(
    client: Client, kind: Kind, namespace: str | None, wanted: int
) -> tuple[dict[str, Object], bool]:
    """Objects by name, never many more than are wanted, and whether they are all that exist."""
    # A single CRD can take a megabyte.
    if wanted < _FEWEST_FOR_A_LIST or kind == kinds.CRD:
        return {}, False
    limit = wanted * _OBJECTS_PER_REQUEST
    try:
        page = client.list(kind, namespace, limit=limit)
    except ApiError as error:
        # A role may grant single names, and no list.
        if error.status == 403:
            return {}, False
        raise
    return {name_of(obj): obj for obj in page}, len(page) < limit
