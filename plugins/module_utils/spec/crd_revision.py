"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 5
CRD_DIGEST = "73ddfa2b48f5c615"
