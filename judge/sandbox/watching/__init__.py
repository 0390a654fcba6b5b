"""Measure a running program and compare it with its limits, on any system."""
