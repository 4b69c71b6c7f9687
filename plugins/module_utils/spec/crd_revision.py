"""Counts the changes of the CRDs. Written by `make generate`: do not edit."""

from __future__ import annotations

CRD_REVISION = 1
CRD_DIGEST = "3624faa6e7ca776a"
