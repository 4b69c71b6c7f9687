"""Expanding claims, on request or when they fill up."""

# What other features may import.
SHARED = ("decisions",)
