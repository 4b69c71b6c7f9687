"""Replacing a cluster's data by a backup and its binlogs, and undoing that if it fails."""

# What other features may import.
SHARED = ("hold",)
