"""The installer's options, checked before anything is written."""

from __future__ import annotations

import os
import re
from dataclasses import fields

from .._base.errors import PxcError
from .._base.objects import Object
from .._spec.formats import check_short_name
from .manifests.deployment import Installation

_RELATED = "RELATED_IMAGE_"
# The runtime retries its Lease every 2 s, and wants room for more than one try.
_SHORTEST_DEADLINE = 3
_MINIMUMS = {"replicas": 0, "workers": 1, "resync": 10, "renew_deadline": _SHORTEST_DEADLINE}


def installation_of(options: Object) -> Installation:
    """An option that is None takes its default. RELATED_IMAGE_* variables are passed on."""
    given = {f.name: options[f.name] for f in fields(Installation) if options[f.name] is not None}
    related = {name: image for name, image in os.environ.items() if name.startswith(_RELATED)}
    related |= given.get("related_images", {})
    if own := related.pop(f"{_RELATED}OPERATOR", ""):
        given.setdefault("image", own)
    watch = list(dict.fromkeys(given.get("watch", [])))
    given |= {"related_images": related, "watch": watch}
    setup = Installation(**given)
    if problems := _problems(setup):
        raise PxcError("the operator's settings are invalid: " + "; ".join(problems))
    return setup


def _problems(setup: Installation) -> list[str]:
    problems = [
        f"{option} must be at least {least}"
        for option, least in _MINIMUMS.items()
        if getattr(setup, option) < least
    ]
    if setup.lease_duration <= setup.renew_deadline:
        problems.append("lease_duration must be longer than renew_deadline")
    for option, name in (("namespace", setup.namespace), *(("watch", n) for n in setup.watch)):
        try:
            check_short_name(name)
        except ValueError as error:
            problems.append(f"{option}: {name!r} {error}")
    problems += [
        f"related_images: {name!r} must be a name such as {_RELATED}PXC"
        for name in setup.related_images
        if not re.fullmatch(f"{_RELATED}[A-Z0-9_]+", name)
    ]
    return problems
