"""Limits and measurement by what every POSIX system has. It confines nothing."""
