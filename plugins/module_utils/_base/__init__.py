"""What everything else builds on: errors, kinds, and objects as plain JSON. No I/O."""
