"""What a scheduled program and its CronJob agree on."""

from __future__ import annotations

# The exit code with which a schedule's pod says that running it again would change nothing.
GAVE_UP = 3
