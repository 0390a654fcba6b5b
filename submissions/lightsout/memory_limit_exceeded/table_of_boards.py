"""Makes room for the answers to all 2**30 boards."""

answers = [None] * 2**30
