"""System passwords and their rotation, and the users that the spec declares."""
