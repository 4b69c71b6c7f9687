"""Taking, scheduling and deleting backups."""

# What other features may import.
SHARED = (
    "decisions.history",
    "decisions.record",
    "decisions.retention",
    "decisions.terms",
    "manifests.binlog_folder",
    "manifests.download",
    "manifests.schedules",
    "manifests.scratch",
    "manifests.setup",
    "manifests.storage",
    "manifests.templates",
    "schedules",
    "steps",
)
