"""Cron schedules."""

from __future__ import annotations


def parse_schedule(text: str) -> str:
    return text
