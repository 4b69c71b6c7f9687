"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 3
CRD_DIGEST = "bd1af4095d8fb9f8"
