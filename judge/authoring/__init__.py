"""The problem setter's use cases: scaffold, generate, verify, stress, hand out."""
