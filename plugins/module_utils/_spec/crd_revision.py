"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 7
CRD_DIGEST = "a4a4e6b7c587aadf"
