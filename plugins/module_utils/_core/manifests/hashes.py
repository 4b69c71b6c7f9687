"""The digests of Secrets and ConfigMaps that make a pod restart when their content changes.

They match Percona's to the byte, or an adopted cluster would restart. That fixes both the
algorithms and the way Go prints a map and encodes JSON.
"""

from __future__ import annotations

import hashlib
import json

from ..._base.objects import Object, dig, encode_data, secret_data

_GO_JSON_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"}


def secret_hash(secret: Object) -> str:
    entries = (
        f"{key}:[{' '.join(map(str, value))}]" for key, value in sorted(secret_data(secret).items())
    )
    return _md5(f"map[{' '.join(entries)}]\n")


def configuration_hash(source: Object | None) -> str:
    """Of the Secret or ConfigMap that holds a component's configuration, if there is one."""
    if source is None:
        return _md5("")
    if source["kind"] == "Secret":
        sections = {"bin_data": encode_data(secret_data(source))}
    else:
        sections = {"str_data": dig(source, "data"), "bin_data": dig(source, "binaryData")}
    content = {name: dict(sorted(data.items())) for name, data in sections.items() if data}
    text = json.dumps(content, separators=(",", ":"), ensure_ascii=False)
    return _md5(text.translate(_GO_JSON_ESCAPES))


def cluster_hash(uid: str) -> str:
    """The leading digits of every member's server_id, from the 32-bit FNV-1 of the UID."""
    value = 2166136261
    for byte in uid.encode():
        value = (value * 16777619) % 2**32 ^ byte
    return str(value)[:7]


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
