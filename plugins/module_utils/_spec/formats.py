"""The kinds of text that fields hold, each with its check."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from .node import Format
from .quantity import parse_quantity
from .schedule import check_time_zone, parse_schedule
from .versions import parse_version

_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(?:\.{_LABEL})*"
_WORD = "[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_WORD_RULE = "letters, digits, '-', '_' and '.', with a letter or digit at each end"


def matching(pattern: str, expectation: str, longest: int = 253) -> Callable[[str], str]:
    def check(text: str) -> str:
        if len(text) > longest:
            raise ValueError(f"must be at most {longest} characters long")
        if not re.fullmatch(pattern, text):
            raise ValueError(f"must be {expectation}")
        return text

    return check


def _accepted_by(parse: Callable[[str], object]) -> Callable[[str], str]:
    def check(text: str) -> str:
        parse(text)
        return text

    return check


check_name = matching(_SUBDOMAIN, "a Kubernetes name: lower-case letters, digits, '-' and '.'")
check_short_name = matching(_LABEL, "a name of lower-case letters, digits and '-'", 63)
_check_label_value = matching(f"(?:{_WORD})?", _WORD_RULE, 63)
_check_key = matching(f"(?:{_SUBDOMAIN}/)?{_WORD}", "a name such as team or example.com/team", 317)


def _check_each(check: Callable[[str], str], text: str, what: str) -> None:
    try:
        check(text)
    except ValueError as error:
        raise ValueError(f"{what} {error}") from None


def check_annotations(annotations: dict[str, str]) -> dict[str, str]:
    for key in annotations:
        _check_each(_check_key, key, f"the key {key[:80]!r}")
    return annotations


def check_labels(labels: dict[str, str]) -> dict[str, str]:
    for key, value in check_annotations(labels).items():
        _check_each(_check_label_value, value, f"the value of {key!r}")
    return labels


def _check_size(text: str) -> str:
    if parse_quantity(text) <= 0:
        raise ValueError("must be greater than zero")
    return text


def _check_count_or_percent(value: Any) -> Any:
    if isinstance(value, int) and not isinstance(value, bool) and value >= 0:
        return value
    if isinstance(value, str) and re.fullmatch("(100|[0-9]{1,2})%", value):
        return value
    raise ValueError("must be a number of pods, or a percentage such as 50%")


def _check_network(text: str) -> str:
    if "/" not in text:
        raise ValueError("must be a network such as 10.0.0.0/8")
    ipaddress.ip_network(text.strip(), strict=False)
    return text


Name = Annotated[str, Format("name", check_name)]
ShortName = Annotated[str, Format("name", check_short_name)]
# Leaves room for the six characters that precede it in a label's value.
ScheduleName = Annotated[str, Format("name", matching(_WORD, _WORD_RULE, 57))]
Labels = Annotated[dict[str, str], Format("labels", check_labels)]
Annotations = Annotated[dict[str, str], Format("annotations", check_annotations)]
Image = Annotated[str, Format("image", matching(r"\S+", "an image's name, without spaces", 512))]
MountPath = Annotated[str, Format("path", matching("/[^:]*", "an absolute path", 4096))]
Address = Annotated[str, Format("IP address", _accepted_by(ipaddress.ip_address))]
Network = Annotated[str, Format("CIDR", _check_network)]
Size = Annotated[str, Format("quantity", _check_size)]
CountOrPercent = Annotated[Any, Format("integer or percentage", _check_count_or_percent)]
Cron = Annotated[str, Format("cron schedule", _accepted_by(parse_schedule))]
TimeZone = Annotated[str, Format("time zone", check_time_zone)]
CrVersion = Annotated[str, Format("version", lambda text: str(parse_version(text)))]

PullPolicy = Literal["Always", "IfNotPresent", "Never"]
ServiceType = Literal["ClusterIP", "NodePort", "LoadBalancer"]
TrafficPolicy = Literal["Cluster", "Local"]
