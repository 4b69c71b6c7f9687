"""The record of the data's history, and the guard that keeps members from forking it."""
