"""Read packages from Polygon, the site on which Codeforces problems are prepared.

This is no `Format`: a package is not judged as it is, but converted by `judge import`.
"""
