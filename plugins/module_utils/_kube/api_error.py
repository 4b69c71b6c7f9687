"""The API server's refusals as messages that name the cause and hold no secret."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from .._base.errors import PxcError
from .._base.objects import Object, dig

PASSING_STATUSES = (429, 500, 502, 503, 504)
HIDDEN = "(hidden)"

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ECHOED_TEXT = re.compile(rf"(Invalid value: ){_QUOTED}")
# A dumped structure, such as a whole pod template with its environment.
_ECHOED_STRUCTURE = re.compile(r"(Invalid value: )[\w.&*\[\]]*[{\[].*[}\]](?=: )", re.DOTALL)
_LONGEST_MESSAGE = 1500


class ApiError(PxcError):
    """`status` is the HTTP status, or 0 when no answer came. `passing` errors may go by waiting."""

    def __init__(
        self,
        message: str,
        status: int = 0,
        reason: str = "",
        *,
        causes: Sequence[Object] = (),
        passing: bool = False,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason
        self.fields = [cause["field"] for cause in causes if cause.get("field")]
        self.namespace_terminating = any(
            cause.get("reason") == "NamespaceTerminating" for cause in causes
        )
        self.passing = passing or status in PASSING_STATUSES or reason == "Conflict"
        # A quota or an admission policy answers 403 too, but about one object, not the caller.
        self.lacks_permission = status == 401 or (status == 403 and '" cannot ' in message)


def raise_if_forbidden(error: Exception) -> None:
    """For callers that take a failure for a silent pod: a missing permission would never pass."""
    if isinstance(error, ApiError) and error.status == 403:
        raise error


def refusal(doing: str, status: int, answer: bytes, secret: Any = None) -> ApiError:
    """The error for an HTTP answer. `secret` is the request's body, if it was for a Secret."""
    details = _parsed(answer)
    causes = dig(details, "details", "causes", default=[])
    text = str(details.get("message") or f"HTTP {status} from the API server or a proxy before it")
    if status == 422 and causes:
        text = "; ".join(dict.fromkeys(map(_describe_cause, causes)))
    if secret is not None:
        text = _without_values(text, secret)
    if status == 401:
        text = "the API server did not accept the credentials; they may have expired"
    message = f"Cannot {doing}: {text[:_LONGEST_MESSAGE]}"
    return ApiError(message, status, str(details.get("reason", "")), causes=causes)


def answer_kind(answer: bytes) -> str:
    return str(_parsed(answer).get("kind", ""))


def names_an_object(answer: bytes) -> bool:
    """Whether it is Kubernetes' word on one object, and not on a path."""
    return answer_kind(answer) == "Status" and bool(dig(_parsed(answer), "details", "name"))


def _parsed(answer: bytes) -> Object:
    with suppress(ValueError, TypeError):
        return dict(json.loads(answer))
    return {}


def _describe_cause(cause: Object) -> str:
    # What follows the first line is a diff of the whole object.
    text = _ECHOED_STRUCTURE.sub(r"\1(not shown)", cause.get("message", "")).partition("\n")[0]
    return f"{cause['field']}: {text}" if cause.get("field") else text


def _without_values(text: str, body: Any) -> str:
    text = _ECHOED_TEXT.sub(rf"\1{HIDDEN}", text)
    for value in sorted(set(_spellings(body)), key=len, reverse=True):
        # A short value is hidden only as a word, or no sentence would be left to read.
        pattern = re.escape(value) if len(value) > 5 else rf"(?<!\w){re.escape(value)}(?!\w)"
        text = re.sub(pattern, HIDDEN, text)
    return text


def _spellings(body: Any) -> Iterator[str]:
    """Each value of a Secret, or of a patch for one, in the forms that a server may print."""
    if isinstance(body, list):
        holders = [step.get("value") for step in body if not step["path"].startswith("/metadata")]
    else:
        holders = [body.get("data"), body.get("stringData")]
    for holder in filter(None, holders):
        for value in filter(None, holder.values() if isinstance(holder, dict) else [holder]):
            texts = [str(value), base64.b64encode(str(value).encode()).decode()]
            with suppress(ValueError):
                texts.append(base64.b64decode(str(value), validate=True).decode())
            for text in filter(None, map(str.strip, texts)):
                yield from (text, json.dumps(text)[1:-1])
