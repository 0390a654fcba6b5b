"""What `judge verify` reports about a problem.

Each check yields messages. A plain text is a fault, and a `Advisory` is only worth knowing.
"""

from msgspec import Struct

from judge.formats.registry import format_of
from judge.model.explanation import Strength
from judge.model.problem import Problem


class Advisory(str):
    """A check's message that does not make the problem fail."""


class ProblemFinding(Struct, frozen=True):
    check: str
    """The name of the check that found it."""
    message: str
    is_fault: bool = True


class Verification(Struct, frozen=True):
    """The result of all checks of one problem."""

    problem: str
    findings: tuple[ProblemFinding, ...]
    cases: int = 0
    submissions: int = 0
    time_limit: float | None = None
    slowest_accepted_seconds: float | None = None
    suggested_time_limit: float | None = None
    mutants: Strength | None = None

    @property
    def ok(self) -> bool:
        return not any(finding.is_fault for finding in self.findings)


def fault_if_ours(problem: Problem, message: str) -> str:
    """Return the message as a fault in judge's own format, and as a remark in any other."""
    return message if format_of(problem).is_strict else Advisory(message)
