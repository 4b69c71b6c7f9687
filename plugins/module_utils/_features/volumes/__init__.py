"""Expanding claims, on request or when they fill up."""
