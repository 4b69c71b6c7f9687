"""Trying out a backup on a scratch server."""
