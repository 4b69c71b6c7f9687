"""Bringing back a cluster that has no primary component."""

# What other features may import.
SHARED = ("start_order", "steps")
