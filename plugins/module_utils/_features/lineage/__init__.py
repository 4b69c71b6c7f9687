"""The record of the data's history, and the guard that keeps members from forking it."""

# What other features may import.
SHARED = (
    "decisions.histories",
    "decisions.override",
    "decisions.record_format",
    "founding",
    "keeping",
    "manifests.guard",
    "record",
    "restores",
)
