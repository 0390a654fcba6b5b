"""Look up the hint for a compiler's or a runtime's message in a table of patterns."""

import re

from judge.model.diagnosis import Hint

Rules = tuple[tuple[str, Hint], ...]
"""Each rule is a pattern for a tool's message, and its hint. The first rule that matches counts."""


def first_match(rules: Rules, message: str) -> Hint | None:
    return next((hint for pattern, hint in rules if re.search(pattern, message)), None)
