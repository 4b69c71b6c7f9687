"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 4
CRD_DIGEST = "4e3ea7da71221b4a"
