"""The exporter, alert rules and the toolbox."""

# What other features may import.
SHARED = ("manifests.exporter",)
