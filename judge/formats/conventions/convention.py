"""What a convention must say."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Sequence

from msgspec import Struct

from judge.model.problem import Case, GroupConstraints
from judge.model.program import Source
from judge.model.result import Check, RunOutcome
from judge.text import visible

MESSAGE_BYTES = 500
DECIMAL = rb"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?"

ReadFile = Callable[[str, int], bytes]
"""At most so many bytes of a file that the checker wrote in its working folder, or nothing."""


class CheckerPaths(Struct, frozen=True):
    """The output is its standard input too, and its working folder is its own to write in."""

    input: str
    answer: str
    output: str = ""
    """An interactor has none."""


class Range(Struct, frozen=True):
    """What a validator says of a name in an input. Each is a decimal number, or empty."""

    least: str = ""
    most: str = ""
    low: str = ""
    """With `high`, the bound that it held the values to."""
    high: str = ""


class Convention(ABC):
    name: str
    checker_exit_codes: Container[int]
    """Any other end is the checker's own failure, and likewise for a validator."""
    validator_exit_codes: Container[int]
    valid_exit_codes: Container[int]
    """Those with which a validator accepts an input."""
    interactor_output = ""
    """The file in which an interactor may leave something for a checker."""
    has_open_scale = False
    """Whether a checker's points may mean a share, unless the problem says."""
    takes_seed = True
    """Whether a generator makes an input from a seed alone."""
    narrows_by_itself = True
    """Whether a validator that reports a name has held it to the stated bound."""
    advice_on_bounds = "It gets them as arguments NAME=LOW..HIGH"

    @abstractmethod
    def claims(self, source: Source, format_name: str) -> bool: ...

    @abstractmethod
    def checker_arguments(self, paths: CheckerPaths, case: Case) -> tuple[str, ...]: ...

    @abstractmethod
    def read_check(self, outcome: RunOutcome, read_file: ReadFile, case: Case) -> Check:
        """Raises JudgeError if the checker has said something that it may not."""

    def generator_arguments(self, seed: int, words: Sequence[str], *, is_lone: bool) -> list[str]:
        """A case that `is_lone` shares its words with no other, so it may do without a seed."""
        return [str(seed), *words]

    def validator_arguments(self, promise: GroupConstraints) -> tuple[str, ...]:
        bounds = (f"{bound.name}={bound.low}..{bound.high}" for bound in promise.bounds)
        return *(promise.arguments or ()), *bounds

    def read_ranges(self, stdout: bytes) -> dict[str, Range]:
        lines = re.findall(
            rb"(?m)^range (\S+)" + 4 * (rb" (?:(%s)|-)" % DECIMAL) + rb"\r?$", stdout
        )
        return {
            name.decode(errors="replace"): Range(*map(bytes.decode, ends)) for name, *ends in lines
        }

    def passes_seed(self, words: Sequence[str], *, is_lone: bool) -> bool:
        one, other = (self.generator_arguments(seed, words, is_lone=is_lone) for seed in (1, 2))
        return one != other

    def advice_on_exit(self, source: Source) -> str:
        """For a program that has ended by itself, with a code that means nothing here."""
        return ""


def one_line(message: bytes) -> str | None:
    return visible(b" ".join(message[:MESSAGE_BYTES].split())) or None
