"""The folders that a run lives in, on any system."""
