"""Channels from other clusters."""
