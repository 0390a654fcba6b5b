"""What a case is judged by, besides its answer."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from judge.model.problem import Comparison
from judge.model.program import Limits, Tool


class Allowances(Struct, frozen=True):
    """What a second run puts up with, and a first run does not."""

    any_exit_status: bool = False
    may_end_reading: bool = False
    """It may crash at the end of its input. The prompt that it then printed is not compared."""
    presses_enter: bool = False
    """Empty lines follow the input."""
    file_names: tuple[str, ...] = ()
    """The run may take its input from a file of one of these names, and write its output to one."""


class JudgingRules(Struct, frozen=True):
    limits: Limits
    comparison: Comparison
    checker: Tool | None = None
    checker_seconds: float = 5.0
    interactive: bool = False
    checker_memory_mb: float = 2048.0
    shown_lines: int = 0
    """How much of what the program prints is kept for its author, whatever the verdict."""
    allowances: Allowances = Allowances()

    @property
    def checkers(self) -> tuple[Tool, ...]:
        """In the order in which they are asked."""
        return tuple(filter(None, (self.checker, self.checker and self.checker.then)))

    def within(self, cpu_seconds: float) -> Self:
        """For an experiment that is not worth the whole time limit."""
        seconds = min(self.limits.cpu_seconds, cpu_seconds)
        return replace(self, limits=replace(self.limits, cpu_seconds=seconds))
