"""Configuration files, and trying a new one on one member first."""
