"""Collecting binlogs, and knowing how far they lead from each backup."""

# What other features may import.
SHARED = (
    "collector",
    "decisions.chain",
    "decisions.gaps",
    "decisions.gtids",
    "manifests.collector",
    "manifests.gap_marks",
    "manifests.store_requests",
    "rollback",
    "sql",
)
