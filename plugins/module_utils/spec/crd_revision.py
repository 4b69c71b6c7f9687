"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 6
CRD_DIGEST = "5470e0d0d5852c6b"
