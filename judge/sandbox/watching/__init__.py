"""Look at a running program, on any system."""
