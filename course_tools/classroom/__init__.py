"""`course start`, `course present` and `course export`."""
