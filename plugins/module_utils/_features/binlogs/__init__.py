"""Collecting binlogs, and knowing how far they lead from each backup."""
