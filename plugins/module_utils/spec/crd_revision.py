"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 2
CRD_DIGEST = "e8591db887916bbb"
