"""What Linux adds to `posix`: confinement, and closer measurement."""
