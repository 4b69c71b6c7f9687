"""Reads YAML as kubectl does, but refuses repeated keys. No error quotes a value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from .limits import MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_MANY, InputError

with suppress(ImportError):
    import yaml

_FOUND = re.compile(r"""(?<=\s)(?:'(?![-:,\]}<]'|<\w)[^']*'|"[^"]*")""")
_TAG = "tag:yaml.org,2002:"


def read_yaml(content: bytes, decrypt: Callable[[str], str]) -> list[Any]:
    """The documents of a stream. Raises InputError."""
    try:
        _check_extent(yaml.parse(content, _loader()))
        loader = type("Loader", (_loader(),), {"decrypt": staticmethod(decrypt)})
        return list(yaml.load_all(content, loader))
    except yaml.constructor.ConstructorError as error:
        problem = "a tag or merge that is not supported; put text that starts with ! in quotes"
        raise InputError(f"is not valid YAML{_at(error.problem_mark)}: {problem}") from None
    except yaml.MarkedYAMLError as error:
        # libyaml's own texts are constants. Without it, PyYAML quotes what it found.
        problem = _FOUND.sub("...", " ".join(filter(None, [error.context, error.problem])))
        if problem.endswith("cannot start any token"):
            problem += ", such as a tab in the indentation or an unquoted @, % or `"
        raise InputError(f"is not valid YAML{_at(error.problem_mark)}: {problem}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"is not UTF-8 text at byte {error.position}: {error.reason}") from None
    except (ValueError, LookupError, AttributeError):
        raise InputError("is not valid YAML: a value does not fit its type") from None


def _at(mark: Any) -> str:
    return f" at line {mark.line + 1}, column {mark.column + 1}"


def _check_extent(events: Iterable[Any]) -> None:
    """Count before building: libyaml recurses in C, and merge keys multiply what they merge."""
    total = 0
    sizes: dict[str, int] = {}
    unfinished: list[tuple[str, int]] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor or "", total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unfinished.pop()
            sizes[anchor] = total - start
            continue
        total += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        if total > MAX_VALUES:
            raise InputError(TOO_MANY)
        if len(unfinished) > MAX_DEPTH:
            raise InputError(TOO_DEEP)


def _refuse_repeated_keys(node: Any) -> None:
    seen = set()
    for key, _value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise InputError(f"has a key that is not text{_at(key.start_mark)}: unquoted braces?")
        if key.tag != f"{_TAG}merge":
            if key.value in seen:
                raise InputError(f"repeats the key {key.value[:80]!r}{_at(key.start_mark)}")
            seen.add(key.value)
            key.tag = f"{_TAG}str"


@cache
def _loader() -> Any:
    base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

    class Loader(base):  # type: ignore[misc]
        def flatten_mapping(self, node: Any) -> None:
            # Once flattened, a mapping rightly holds keys twice: the merged one and its own.
            if not hasattr(node, "checked"):
                _refuse_repeated_keys(node)
                node.checked = True
            super().flatten_mapping(node)

        def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
            tag = super().resolve(kind, value, implicit)
            # Dates, `=` and the base-60 number 12:30 are text to Kubernetes.
            if tag in (f"{_TAG}timestamp", f"{_TAG}value") or ":" in (value or ""):
                return f"{_TAG}str"
            return tag

    Loader.add_constructor("!vault", lambda self, node: self.decrypt(self.construct_scalar(node)))
    return Loader
