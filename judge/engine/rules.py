"""What a case is judged by, besides its answer."""

from msgspec import Struct

from judge.model.problem import Comparison
from judge.model.program import Limits, Tool


class JudgingRules(Struct, frozen=True):
    limits: Limits
    comparison: Comparison
    checker: Tool | None = None
    checker_seconds: float = 5.0
    interactive: bool = False
    checker_memory_mb: float = 2048.0
    shown_lines: int = 0
    """How much of what the program prints is kept for its author, whatever the verdict."""
