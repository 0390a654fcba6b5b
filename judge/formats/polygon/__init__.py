"""Read packages from Polygon, the site on which Codeforces problems are prepared.

There is no `Format` for them, because `judge import` converts a package before it is judged.
"""
