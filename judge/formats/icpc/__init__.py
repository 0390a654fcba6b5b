"""ICPC / Kattis problem packages, in the legacy, 2023-07 and 2025-09 formats."""
