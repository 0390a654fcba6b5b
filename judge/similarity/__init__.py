"""Measure how alike sources are.

`digest` finds programs that are the same, and `comparison` finds those that are similar.
"""

from judge.similarity.digest import content_key, lexers_version, token_digest

__all__ = ["content_key", "lexers_version", "token_digest"]
