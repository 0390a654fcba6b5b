"""What `judge verify` reports about a problem.

Each check yields messages. A plain string is a fault, which makes the problem fail. An `Advisory`
does not.
"""

from msgspec import Struct

from judge.formats.registry import format_of
from judge.model.explanation import Strength
from judge.model.problem import Problem


class Advisory(str):
    """A check's message that does not make the problem fail."""


class ProblemFinding(Struct, frozen=True):
    check: str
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
    """Return the message as a fault if the problem is in judge's format, else as an `Advisory`."""
    return message if format_of(problem).is_strict else Advisory(message)
