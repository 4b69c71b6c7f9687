"""Certificates, their renewal, and switching TLS on or off."""

# What other features may import.
SHARED = ("steps",)
