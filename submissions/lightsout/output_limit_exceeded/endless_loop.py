"""Forgets to count the puzzles down."""

left = int(input())
while left > 0:
    print("PUZZLE #1\n" + "0 0 0 0 0 0\n" * 5, end="")
