"""The sandbox on Windows. It limits a program by a Job Object, but does not confine it."""
