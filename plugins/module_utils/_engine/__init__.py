"""Runs the features in order, and turns the result into status, plans and output."""
