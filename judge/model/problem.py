"""A problem, as any format's reader gives it."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from judge.model.program import Limits, Text

FULL_SCORE = 100.0

Scoring = Literal["all", "cases", "prefix", "least"]
"""A group earns all or nothing; by each case; by each up to the first failure; by its worst."""

CompareMode = Literal["puzzle", "lines", "tokens", "exact", "checker"]


class Comparison(Struct, frozen=True):
    mode: CompareMode = "lines"
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    ignore_case: bool = False
    spacing_counts: bool = False
    """Under `tokens`: other spacing is a wrong answer."""

    @property
    def tolerance(self) -> str:
        """In words; empty where numbers must be spelt alike."""
        kinds = (self.absolute_tolerance, "absolute"), (self.relative_tolerance, "relative")
        return " or ".join(f"{size:g} {kind}" for size, kind in kinds if size is not None)


class ScoreRule(Struct, frozen=True):
    """What a checker's `score.txt` or `score_multiplier.txt` may give a case."""

    is_allowed: bool = True
    max_points: float | None = None
    """None where only the sum of its group has a bound."""
    default_points: float | None = None
    """For an accepted case that it gives no score, if not the maximum."""


class Case(Struct, frozen=True):
    name: str
    input: Path
    answer: Path
    comparison: Comparison | None = None
    """In place of the problem's."""
    arguments: tuple[str, ...] = ()
    checker_arguments: tuple[str, ...] = ()
    validator_arguments: tuple[str, ...] = ()
    """For every validator, after those of a `GroupConstraints`."""
    score_rule: ScoreRule | None = None
    """None where a checker's scores are not read."""
    is_judged: bool = True
    """Or else its answer is not known, and its output is only shown."""

    @property
    def is_raw(self) -> bool:
        """Whether its files count byte for byte, line ends included."""
        return self.comparison is not None and self.comparison.spacing_counts


class Group(Struct, frozen=True):
    name: str
    cases: tuple[Case, ...]
    points: float = 0.0
    scoring: Scoring = "all"
    is_sample: bool = False
    requires: tuple[str, ...] = ()
    """It earns nothing unless these groups pass."""
    scale: float = 1.0
    """For the points that a checker gives a case."""
    ranges: tuple[tuple[str, float], ...] = ()
    """(folder, the most that its groups may earn together), for the folders that hold it."""
    hint: str = ""
    """The teacher's sentence for those who fail it."""


class Bound(Struct, frozen=True):
    """Its ends are decimal numbers, as text so that they stay exact. An open end is empty."""

    name: str
    low: str = ""
    high: str = ""


class GroupConstraints(Struct, frozen=True):
    """What validators are told about the inputs of a group. It changes no result."""

    group: str = ""
    bounds: tuple[Bound, ...] = ()
    arguments: tuple[str, ...] | None = None
    """In place of those with which the convention names the group."""
    by_validator: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """(a validator's name, arguments for it alone)"""
    cases: tuple[str, ...] = ()
    """Those that it is about, if not a whole group."""


class HiddenGroup(Struct, frozen=True):
    """One that a handout leaves out."""

    name: str
    cases: int
    points: float
    requires: tuple[str, ...] = ()


class Recipe(Struct, frozen=True):
    """How a generator makes one case. Its fields' names and order feed the manifest's hash."""

    name: str
    seed: int
    arguments: tuple[str, ...] = ()


class TimeRule(Struct, frozen=True):
    """The limit is the slowest of `submissions` times `multiplier`, rounded up to a step."""

    multiplier: float
    step_seconds: float
    submissions: tuple[Path, ...]
    cases: tuple[tuple[Path, tuple[str, ...]], ...] = ()
    """For the submissions that count on some cases only."""


class Start(Struct, frozen=True):
    """How a sample submission is started, where its files do not say."""

    language: str = ""
    """A code of the ICPC package format, or a name in `judge.yaml`."""
    entry: str = ""


class IgnoredProgram(Struct, frozen=True):
    """A program that nothing would run, or another file of a problem that nothing would read."""

    role: str
    complaint: str
    decides_verdicts: bool = False
    """Whether judging without it could give wrong verdicts."""
    paths: tuple[Path, ...] = ()
    """The programs that a format's reader has come across and could not use."""


class ProgramSettings(Struct, frozen=True):
    """What `problem.yaml` says of one of the problem's programs."""

    convention: (
        Annotated[Literal["judge", "testlib"], Meta(description="judge or testlib")] | None
    ) = None
    uses: tuple[Text, ...] = ()


class Authoring(Struct, frozen=True):
    """What a setter makes and verifies a problem with. No verdict on its cases depends on it."""

    validator: Path | None = None
    other_validators: tuple[Path, ...] = ()
    constraints: tuple[GroupConstraints, ...] = ()
    references: tuple[Path, ...] = ()
    """The first reference solver writes the answers."""
    reference_groups: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each is (file name, groups), for a reference that can solve only those groups."""
    generator: Path | None = None
    named_generators: tuple[Path, ...] = ()
    """The generators that a recipe names as its first argument."""
    plan: tuple[Recipe, ...] = ()
    lone_cases: frozenset[str] = frozenset()
    """The cases of the plan that are named one by one, and not as a range."""
    stress_ladder: tuple[tuple[str, ...], ...] = ()
    """The generator's arguments for `judge stress`, with those for the smallest inputs first."""
    slow_margin: float | None = None
    """A sample submission that is meant to be too slow must need this many time limits."""
    starts: tuple[tuple[Path, Start], ...] = ()
    """How each sample submission is started, where its files do not say."""
    unused: tuple[str, ...] = ()
    """Patterns for the files of the problem's folder that the setter has stated to be unused."""
    states_comparison: bool = False
    """True if the setter has chosen how outputs are compared, and judge has not guessed it."""

    @property
    def validators(self) -> tuple[Path, ...]:
        return (self.validator, *self.other_validators) if self.validator else ()

    @property
    def generators(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(filter(None, (self.generator, *self.named_generators))))


class Problem(Struct, frozen=True):
    name: str
    title: str
    folder: Path
    format: str
    """Its name in `judge.formats.registry`."""
    limits: Limits
    comparison: Comparison
    groups: tuple[Group, ...]
    checker: Path | None = None
    """The interactor, if the problem is `interactive`."""
    later_checker: Path | None = None
    """It reads what the interactor has written."""
    checker_points: float | None = None
    """What the checker gives a wholly right output, if not the case's own worth."""
    checker_seconds: float = 5.0
    checker_memory_mb: float = 2048.0
    interactive: bool = False
    authoring: Authoring = Authoring()
    program_settings: tuple[tuple[Path, ProgramSettings], ...] = ()
    time_rule: TimeRule | None = None
    """While the time limit is still to be derived."""
    has_least_limit: bool = False
    """Its time limit stands in for a derived one, which cannot be lower."""
    constants: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    ignored_programs: tuple[IgnoredProgram, ...] = ()
    hidden_groups: tuple[HiddenGroup, ...] = ()
    handed_out: tuple[str, ...] = ()
    """Files of its folder that the setter gives to students, besides those that they need."""
    driver: Path | None = None
    ignores_prompts: bool = False
    forbidden: tuple[str, ...] = ()
    """Functions, methods and modules whose use needs a person."""
    included: tuple[Path, ...] = ()
    """Folders whose files join each submission: `default`, and those named by a language's code."""
    remarks: tuple[str, ...] = ()
    """Those of its warnings that are no fault of the problem."""

    def generator_of(self, arguments: tuple[str, ...]) -> Path | None:
        named = self.folder / arguments[0] if arguments else None
        return named if named in self.authoring.named_generators else self.authoring.generator

    @property
    def judging_programs(self) -> tuple[Path, ...]:
        """Those that a copy of the problem needs, to judge as it does."""
        return tuple(
            filter(None, (self.checker, self.later_checker, self.authoring.validator, self.driver))
        )

    @property
    def hidden_cases(self) -> int:
        return sum(group.cases for group in self.hidden_groups)

    @property
    def is_handout(self) -> bool:
        """One from 0.1 names no hidden groups, but has only samples."""
        return bool(self.hidden_groups) or all(group.is_sample for group in self.groups)

    @property
    def ignored_judges(self) -> list[IgnoredProgram]:
        return [program for program in self.ignored_programs if program.decides_verdicts]

    @property
    def cases(self) -> tuple[Case, ...]:
        return tuple(case for group in self.groups for case in group.cases)

    @property
    def max_score(self) -> float:
        return sum(group.points for group in self.groups)
