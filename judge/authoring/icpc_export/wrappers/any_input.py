#!/usr/bin/env python3
"""Accept any input: the problem has no input validator, but the package format demands one."""

raise SystemExit(42)
