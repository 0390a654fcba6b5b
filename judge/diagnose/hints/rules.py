"""Tables that give a hint for what a compiler or a runtime reports."""

import re

from judge.model.diagnosis import Hint

Rules = tuple[tuple[str, Hint], ...]
"""(a pattern for the tool's message, its hint); the first that matches counts."""


def first_match(rules: Rules, message: str) -> Hint | None:
    return next((hint for pattern, hint in rules if re.search(pattern, message)), None)
