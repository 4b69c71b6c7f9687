"""Lets `{{ containerMemoryLimit * 3 / 4 }}` pass through Ansible's templating unchanged.

The name is given a value whose arithmetic only writes itself down.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

_NAME = "containerMemoryLimit"
# In place of the braces, which Ansible 2.18 would template again. No text has these characters.
_OPEN, _CLOSE = "\ue000", "\ue001"


def _operator(sign: str, *, reflected: bool = False) -> Callable[[_Formula, object], _Formula]:
    def apply(formula: _Formula, other: object) -> _Formula:
        operands = [_operand(formula), _operand(other)]
        return _Formula(f"{_OPEN}{f' {sign} '.join(operands[:: -1 if reflected else 1])}{_CLOSE}")

    return apply


def _operand(value: object) -> str:
    text = str(value).strip(_OPEN + _CLOSE)
    return f"({text})" if " " in text else text


class _Formula(str):
    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __mod__, __rmod__ = _operator("%"), _operator("%", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)

    def __int__(self) -> int:
        # Jinja's `int` filter would turn a ValueError into 0.
        raise RuntimeError(f"{_NAME} takes only + - * / % and brackets")

    __float__ = __int__


MEMORY_LIMIT = {_NAME: _Formula(f"{_OPEN}{_NAME}{_CLOSE}")}


def with_braces(value: Any) -> Any:
    text = json.dumps(value, ensure_ascii=False)
    return json.loads(text.replace(_OPEN, "{{ ").replace(_CLOSE, " }}"))
