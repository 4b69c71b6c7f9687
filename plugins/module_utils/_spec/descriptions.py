"""The text that `kubectl explain` and the reference pages show for a field."""

from __future__ import annotations

import json
from datetime import timedelta

from .node import REQUIRED
from .shapes import Field


def describe_field(field: Field) -> str:
    setting, shape = field.setting, field.shape
    sentences = [setting.about]
    if shape.choices:
        sentences.append(f"One of: {', '.join(f'`{choice}`' for choice in shape.choices)}.")
    if setting.maximum is not None:
        sentences.append(f"From {setting.minimum} to {setting.maximum}.")
    elif setting.minimum:
        sentences.append(f"At least {setting.minimum}.")
    if setting.default is REQUIRED:
        sentences.append("Required.")
    elif setting.default and not callable(setting.default):
        sentences.append(f"Default: `{_written(setting.default)}`.")
    if setting.needs:
        sentences.append(f"Needs crVersion {setting.needs.since}.")
    return " ".join(sentences)


def _written(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value / timedelta(hours=1):g}h"
    return value if isinstance(value, str) else json.dumps(value)
