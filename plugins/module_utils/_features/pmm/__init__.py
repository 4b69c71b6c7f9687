"""The client of Percona Monitoring and Management."""

# What other features may import.
SHARED = ("manifests",)
