"""Certificates, their renewal, and switching TLS on or off."""
