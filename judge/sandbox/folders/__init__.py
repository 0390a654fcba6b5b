"""The folders that hold a program's files during a run, on any system."""
