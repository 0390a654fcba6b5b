"""The sandbox on any POSIX system, such as macOS. It limits a program but does not confine it."""
