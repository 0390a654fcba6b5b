"""The interface by which a toolchain builds a failed program in other ways, to find its fault."""

from typing import Protocol

from msgspec import Struct

from judge.model.diagnosis import Notice, Place
from judge.model.program import Runnable
from judge.model.result import RunOutcome


class Findings(Struct, frozen=True):
    fault: Notice | None = None
    """The run's first operation that the language forbids, such as an index out of bounds."""
    last_place: Place | None = None
    """The place at which a signal ended the run."""


class Inspector(Protocol):
    """An inspector builds one program in special ways, to find out why it fails.

    `plain` is the program's ordinary build. A method returns None if its build cannot be made.
    """

    def warnings(self) -> tuple[Notice, ...]: ...

    def with_zeroed_variables(self, plain: Runnable) -> Runnable | None: ...

    def with_checks(self, plain: Runnable, *, finds_end: bool) -> Runnable | None:
        """Return a build that checks for faults as it runs, and whose variables start at zero.

        With `finds_end`, the build also reports where a run ends. That takes longer to compile.
        """

    def read_checks(self, checked: Runnable, outcome: RunOutcome) -> Findings:
        """Return what a run of the build from `with_checks` has reported."""
