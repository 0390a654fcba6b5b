"""The problem setter's use cases: start, import, generate, verify, stress-test and export."""
