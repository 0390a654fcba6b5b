"""What a toolchain can find out about a program by building it in other ways."""

from typing import Protocol

from msgspec import Struct

from judge.model.diagnosis import Notice, Place
from judge.model.program import Runnable
from judge.model.result import RunOutcome


class Findings(Struct, frozen=True):
    fault: Notice | None = None
    """The first thing that a run did and the language forbids."""
    last_place: Place | None = None
    """Where a signal ended it."""


class Inspector(Protocol):
    """Of one program, whose ordinary build is `plain`. A build that cannot be made is None."""

    def warnings(self) -> tuple[Notice, ...]: ...

    def with_zeroed_variables(self, plain: Runnable) -> Runnable | None: ...

    def with_checks(self, plain: Runnable, *, finds_end: bool) -> Runnable | None:
        """Its variables start at zero too. One that `finds_end` takes longer to make."""

    def read_checks(self, checked: Runnable, outcome: RunOutcome) -> Findings: ...
