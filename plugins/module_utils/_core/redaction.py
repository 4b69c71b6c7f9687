"""Keeping passwords out of text that a server or a script wrote."""

from __future__ import annotations

from .context import Pass
from .manifests import names


def without_secrets(ctx: Pass, text: str) -> str:
    for name in (names.internal_secret(ctx.cluster), ctx.cluster.spec.secrets_name):
        for value in sorted(filter(None, ctx.secret(name).values()), key=len, reverse=True):
            text = text.replace(value.decode(errors="replace"), "********")
    return text
