"""What was seen in, the next step out. No I/O."""
