"""Limits by a Job Object and by polling, with no confinement."""
