"""What a convention must say."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container

from msgspec import Struct

from judge.model.problem import Case
from judge.model.program import Source
from judge.model.result import Check, RunOutcome

ReadFile = Callable[[str, int], bytes]
"""At most so many bytes of a file that the checker wrote in its working folder, or nothing."""


class CheckerPaths(Struct, frozen=True):
    """The output is its standard input too, and its working folder is its own to write in."""

    input: str
    answer: str
    output: str = ""
    """An interactor has none."""


class Convention(ABC):
    name: str
    checker_exit_codes: Container[int]
    """Any other end is the checker's own failure, and likewise for a validator."""
    validator_exit_codes: Container[int]
    valid_exit_codes: Container[int]
    """Those with which a validator accepts an input."""

    @abstractmethod
    def claims(self, source: Source, format_name: str) -> bool: ...

    @abstractmethod
    def checker_arguments(self, paths: CheckerPaths, case: Case) -> tuple[str, ...]: ...

    @abstractmethod
    def read_check(self, outcome: RunOutcome, read_file: ReadFile, case: Case) -> Check:
        """Raises JudgeError if the checker has said something that it may not."""
