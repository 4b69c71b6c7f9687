"""Arithmetic on the memory limit in a `configuration`: `{{ containerMemoryLimit * 3 / 4 }}`.

Percona's operator runs a Go template engine over the text. Here the arithmetic gives the same
digits, and nothing else is evaluated.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from math import ceil
from typing import Any

from .._base.objects import dig
from .pod import PodSpec
from .quantity import parse_quantity

VARIABLE = "containerMemoryLimit"

_PLACEHOLDER = re.compile(r"\{\{([^{}\n]*)\}\}")
_ARITHMETIC = re.compile(rf"(?:{VARIABLE}|[-+*/%().\d \t]){{1,200}}")
_TAG = re.compile(r"\{%[^{}\n]*%\}")


def _divide(left: float, right: float) -> float:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    # Go rounds a quotient of integers towards zero.
    return abs(left) // abs(right) * (1 if left * right >= 0 else -1)


def _remainder(left: float, right: float) -> float:
    return int(left) - int(right) * _divide(int(left), int(right))


_OPERATORS: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.Mod: _remainder,
}


def expanded_configuration(pod: PodSpec) -> str:
    """Raises ValueError with the reason."""
    if _TAG.search(pod.configuration):
        raise ValueError("cannot hold template tags, {% ... %}")
    limit = dig(pod.resources, "limits", "memory")

    def replace(placeholder: re.Match[str]) -> str:
        expression = placeholder[1].strip()
        is_arithmetic = _ARITHMETIC.fullmatch(expression)
        if not is_arithmetic and "containermemory" not in expression.lower():
            return placeholder[0]
        if limit is None:
            raise ValueError(f"needs resources.limits.memory for {placeholder[0][:80]}")
        try:
            tree = ast.parse(expression if is_arithmetic else "", mode="eval")
            value = _evaluate(tree.body, ceil(parse_quantity(limit)))
        except (SyntaxError, ArithmeticError):
            raise ValueError(
                f"cannot work out {placeholder[0][:80]}: "
                f"use {VARIABLE}, numbers, brackets and + - * / %"
            ) from None
        return f"{value:f}" if isinstance(value, float) else str(value)

    return _PLACEHOLDER.sub(replace, pod.configuration)


def _evaluate(node: ast.expr, memory: int) -> Any:
    match node:
        case ast.Name(id=name) if name == VARIABLE:
            return memory
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(left, memory), _evaluate(right, memory))
    raise SyntaxError
