"""Bringing back a cluster that has no primary component."""
