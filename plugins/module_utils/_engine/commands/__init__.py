"""What the modules do: each asks for something and waits for it."""
