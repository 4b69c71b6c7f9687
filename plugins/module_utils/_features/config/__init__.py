"""Configuration files, and trying a new one on one member first."""

# What other features may import.
SHARED = ("trial",)
