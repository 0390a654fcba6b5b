"""Flags: the reasons for which a person must look at a student's work, and their sentences.

A flag is a kind with the facts that it rests on. A person's dismissal is matched by those, so
a sentence below may be reworded freely. The names of the kinds and of their facts are stored in
`gradebook.jsonl` and `decisions.sqlite`, and must not change.

The cause that a flag shows must be among its facts, even if the sentence takes it from `message`.
The student's own files need not be, because a dismissal lapses when they change (`basis.py`).
"""

import re
from collections.abc import Iterable
from enum import StrEnum, auto
from string import Formatter
from types import MappingProxyType
from typing import Any

from msgspec import Struct

from judge.classroom.personal_names import listed
from judge.hashing import key_of
from judge.model.blame import Obstacle
from judge.model.diagnosis import Kind, Trick
from judge.model.result import CaseResult
from judge.report.obstacles import what_it_does

Fact = str | int | float | tuple[str, ...] | None


class FlagKind(StrEnum):
    """What a flag is about. `_SENTENCES` shows the meaning and the facts of each kind."""

    # Which of a hand-in's programs is meant
    NO_SOURCE_FILE = auto()
    CHOSEN_FILE_IS_NO_PROGRAM = auto()
    TOO_MANY_CANDIDATES = auto()
    CANDIDATES_DIFFER = auto()
    NO_FILE_IS_NAMED = auto()
    SCORE_OF_FILE = auto()
    NAMED_FILE_IS_UNUSED = auto()
    EARNS_ON_SEVERAL_PROBLEMS = auto()
    CODE_IN_DOCUMENT = auto()
    LAST_UPLOAD_GRADED = auto()
    MORE_FLAGS = auto()

    # A file that could hold the solution, but gives no program
    UNREADABLE_FILE = auto()
    LINK = auto()
    HIDDEN_FILE = auto()
    SOURCE_IN_CLUTTER = auto()
    BINARY_FILE = auto()
    EMPTY_FILE = auto()
    OTHER_ARCHIVE = auto()
    NOTEBOOK = auto()
    OTHER_LANGUAGE = auto()
    NOT_A_SOURCE_FILE = auto()
    FROM_LATER_ATTEMPT = auto()

    # A program that may have failed because of how judge read its files
    IMPORTED_FROM_PACKAGE = auto()
    NAMES_UNREADABLE_FILE = auto()
    MISSED_NAME = auto()
    OTHER_VERSION = auto()
    MISREAD_SOURCE = auto()
    MISREAD_FILE_NAME = auto()
    SECOND_RUN_EARNS_MORE = auto()
    SECOND_RUN_NOT_MADE = auto()

    # Forbidden names
    FORBIDDEN = auto()
    FORBIDDEN_USE = auto()
    MORE_FORBIDDEN_USES = auto()
    UNCHECKED_FILE = auto()
    WOULD_EARN = auto()

    # Tricks against unit tests
    MAY_FOOL_TESTS = auto()
    TRICK = auto()
    TRICK_AT_LINE = auto()

    # A problem's driver and included files
    NOT_PYTHON = auto()
    NO_DRIVER = auto()
    DOES_NOT_FIT_DRIVER = auto()
    FILE_IS_DRIVER = auto()
    UNCALLED_FUNCTIONS = auto()
    FAILS_ON_IMPORT = auto()
    DRIVER_CRASHES = auto()
    MISSING_FUNCTION = auto()
    CANNOT_BE_PARSED = auto()
    DEFINES_SIMILAR_NAME = auto()
    DEFINED_IN_OTHER_FILE = auto()
    DEFINES_OTHER_NAMES = auto()
    REPLACED_BY_INCLUDED_FILE = auto()
    DOES_NOT_LINK = auto()
    NOT_THE_NEEDED_MODULE = auto()
    CANNOT_TRY_BOTH = auto()

    # Whose hand-in it is
    NOT_ON_ROSTER = auto()
    NUMBER_AND_NAME_DISAGREE = auto()
    ONLY_NAME_FITS = auto()
    POSSIBLE_STUDENTS = auto()
    POSSIBLE_TEAMS = auto()
    UPLOADER_NOT_IN_TEAM = auto()
    ONE_OF_SEVERAL_HAND_INS = auto()
    OTHER_NAME = auto()
    OTHER_NAME_OR_TEAM = auto()
    SAME_NAME = auto()
    MAY_BE_SECTION = auto()
    MAY_BE_SECTION_WITHOUT_ROSTER = auto()
    MAY_BE_DUPLICATE = auto()
    MAY_OWN_HAND_IN = auto()

    # Teams
    OF_MEMBER = auto()
    TEAM_SCORES_DIFFER = auto()
    SCORE_OF_MEMBER = auto()
    TEAM_FAILURES_DIFFER = auto()

    # Lateness
    DAYS_LATE_UNKNOWN = auto()
    PENALTY_NOT_STATED = auto()
    LATER_THAN_TEAMMATE = auto()

    # Moodle's worksheet
    FILES_AGAINST_WORKSHEET = auto()
    NO_FILES_AGAINST_WORKSHEET = auto()
    UNREAD_LATENESS = auto()
    MINUTES_LEFT_OUT = auto()

    # Notes for the teacher
    ON_PROBLEM = auto()
    FULL_MARKS_WITH_FAILURE = auto()
    SUSPECT_CASE = auto()
    POSSIBLE_MISSING_MINUS = auto()
    FILE_WITHOUT_OWNER = auto()

    TEXT = auto()
    """This kind holds a sentence of an earlier release, whose facts are not known."""


class Flag(Struct, frozen=True, omit_defaults=True):
    kind: FlagKind
    facts: tuple[tuple[str, Fact], ...] = ()
    """Each fact is (name, value). They are sorted by name, so that equal flags compare equal."""
    parts: tuple["Flag", ...] = ()
    """This flag is made of these smaller ones, such as the score of each file."""
    message: str = ""
    """The message describes the cause in words. It is only shown, and never compared."""

    @classmethod
    def of(cls, kind: FlagKind, /, *parts: "Flag", message: str = "", **facts: Fact) -> "Flag":
        return cls(kind, tuple(sorted(facts.items())), parts, message)

    @property
    def key(self) -> str:
        """A digest of the kind and the facts, which names the flag in forms and in the journal."""
        return key_of(kind=self.kind, facts=self.facts, parts=[part.key for part in self.parts])

    def covers(self, other: "Flag") -> bool:
        """Return whether a dismissal of this flag holds for `other`, which must have all its facts.

        `other` may have further facts, because the sentences of judge 0.2 do not give all of them.
        """
        return (
            (self.kind, len(self.parts)) == (other.kind, len(other.parts))
            and set(self.facts) <= set(other.facts)
            and all(map(Flag.covers, self.parts, other.parts))
        )

    @property
    def sentence(self) -> str:
        parts = tuple(part.sentence for part in self.parts)
        values = dict(self.facts, parts=parts, message=self.message)
        return _FactFormatter().format(_SENTENCES[self.kind], **values)


def failure_facts(case: CaseResult) -> dict[str, Fact]:
    """Return the facts that tell one failure of a case from another. None is a sentence of ours."""
    if cause := case.cause:
        report = cause.detail if cause.kind is Kind.EXCEPTION else ""
        return {
            "error": cause.name or cause.kind.value,
            "report": re.sub(r"\bat 0x[0-9a-fA-F]+", "", report),  # an address differs in each run
            "code": cause.place.code if cause.place else None,
        }
    if mismatch := case.mismatch:
        row = next((row for row in mismatch.rows if row.differs), None)
        return {
            "line": mismatch.line,
            "expected": row.expected if row else None,
            "printed": row.actual if row else None,
        }
    return {"checker_message": case.message}


def describe_obstacles(obstacles: Iterable[Obstacle]) -> str:
    return " and ".join(map(what_it_does, obstacles))


class _FactFormatter(Formatter):
    """A formatter that lists a tuple with commas, unless the placeholder names another style."""

    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec:
            case "or":
                return " or ".join(value)
            case "semicolons":
                return "; ".join(value)
            case "people":
                return listed(value)
            case "obstacles":
                return describe_obstacles(map(Obstacle, value))
            case "trick":
                return Trick(value).wording
            case "program":
                return str(value or "the hand-in")
            case "brackets":
                return f" ({value})" if value else ""
        if isinstance(value, tuple):
            return ", ".join(value)
        return format(value, format_spec)


_SENTENCES = MappingProxyType(
    {
        FlagKind.NO_SOURCE_FILE: "handed in no source file",
        FlagKind.CHOSEN_FILE_IS_NO_PROGRAM: (
            "{file} was chosen, but is no program. Give a score instead"
        ),
        FlagKind.TOO_MANY_CANDIDATES: (
            "{count} files could be the solution, and only {limit} are judged"
        ),
        FlagKind.CANDIDATES_DIFFER: "it depends on what is meant: {parts}",
        FlagKind.NO_FILE_IS_NAMED: "no source file is named for it: {parts}",
        FlagKind.SCORE_OF_FILE: "{file} earns {score}",
        FlagKind.NAMED_FILE_IS_UNUSED: (
            "{other} has the problem's name, but only {file} is a solution"
        ),
        FlagKind.EARNS_ON_SEVERAL_PROBLEMS: (
            "{file} is named after no problem, and earns points on several"
        ),
        FlagKind.CODE_IN_DOCUMENT: "{file} holds code, but is not a source file. Give a score",
        FlagKind.LAST_UPLOAD_GRADED: "of {names}, the last upload was graded",
        FlagKind.MORE_FLAGS: "and {count} more like that",
        FlagKind.UNREADABLE_FILE: "{file} {message}",
        FlagKind.LINK: "{file} is a link, which is never followed",
        FlagKind.HIDDEN_FILE: "{file} is a hidden file",
        FlagKind.SOURCE_IN_CLUTTER: "{file} is left out as clutter, but holds {other}",
        FlagKind.BINARY_FILE: "{file} is binary, not source code",
        FlagKind.EMPTY_FILE: "{file} is empty",
        FlagKind.OTHER_ARCHIVE: "{file} is an archive that is not a zip",
        FlagKind.NOTEBOOK: "{file} is a notebook, not a source file",
        FlagKind.OTHER_LANGUAGE: "{file} is in a language that is not set up",
        FlagKind.NOT_A_SOURCE_FILE: "{file} may hold the solution, but is not a source file",
        FlagKind.FROM_LATER_ATTEMPT: "{parts}, and is from a later attempt",
        FlagKind.IMPORTED_FROM_PACKAGE: "{file} imports {other} as part of a package",
        FlagKind.NAMES_UNREADABLE_FILE: "{file} names {other}, which {message}",
        FlagKind.MISSED_NAME: "{file} missed '{name}', which may be in {other}",
        FlagKind.OTHER_VERSION: "{other} may be meant in place of {file}",
        FlagKind.MISREAD_SOURCE: (
            "{file} is not saved as UTF-8, and may have been misread as {encoding}"
        ),
        FlagKind.MISREAD_FILE_NAME: "{file} may need {other}, if that name was misread",
        FlagKind.SECOND_RUN_EARNS_MORE: (
            "{file:program} {obstacles:obstacles}{message:brackets}: it earns {score} as it is, "
            "and {accepted_score} if that is accepted"
        ),
        FlagKind.SECOND_RUN_NOT_MADE: (
            "{file:program} {obstacles:obstacles}{message:brackets}: it earns {score} as it is, "
            "and perhaps more"
        ),
        FlagKind.FORBIDDEN: "{parts:semicolons}",
        FlagKind.FORBIDDEN_USE: "{file}, line {line}, uses {name}, which is forbidden",
        FlagKind.MORE_FORBIDDEN_USES: "{parts} (and {count} more)",
        FlagKind.UNCHECKED_FILE: "{file} cannot be checked for {names}, as {message}",
        FlagKind.MAY_FOOL_TESTS: "{parts:semicolons}",
        FlagKind.TRICK: "{file} {trick:trick}",
        FlagKind.TRICK_AT_LINE: "{file}, line {line}, {trick:trick}",
        FlagKind.WOULD_EARN: "{file} would earn {score} of {max_score}",
        FlagKind.NOT_PYTHON: "{file} is in {language}, but the problem can test only Python",
        FlagKind.NO_DRIVER: "{file} is in {language}, but the problem can test only {names:or}",
        FlagKind.DOES_NOT_FIT_DRIVER: "{file} does not fit the problem's driver: {message}",
        FlagKind.FILE_IS_DRIVER: "{file} is the problem's driver, not a solution",
        FlagKind.UNCALLED_FUNCTIONS: "{file} defines {names}, which no problem is known to call",
        FlagKind.FAILS_ON_IMPORT: "{file} fails before its functions can be called: {message}",
        FlagKind.DRIVER_CRASHES: (
            "with {file}, the driver crashes on {case}, perhaps by its own fault: {message}. As "
            "it is, it earns {score}"
        ),
        FlagKind.MISSING_FUNCTION: (
            "there is no {name} in {file}, {parts}. As it is, it earns {score}"
        ),
        FlagKind.CANNOT_BE_PARSED: "which judge cannot parse",
        FlagKind.DEFINES_SIMILAR_NAME: "which defines {name} on line {line}",
        FlagKind.DEFINED_IN_OTHER_FILE: "but {file} defines it",
        FlagKind.DEFINES_OTHER_NAMES: "which defines {names}",
        FlagKind.REPLACED_BY_INCLUDED_FILE: "{file} is replaced by the package's file of that name",
        FlagKind.DOES_NOT_LINK: "{file} does not link with the package's files: {message}",
        FlagKind.NOT_THE_NEEDED_MODULE: "{file} is not the {name} that the package's {other} needs",
        FlagKind.CANNOT_TRY_BOTH: (
            "{file} and {other} cannot both be tried, as the package's program goes by names"
        ),
        FlagKind.NOT_ON_ROSTER: "is not on the roster",
        FlagKind.NUMBER_AND_NAME_DISAGREE: "has the number of {student} but the name {name}",
        FlagKind.ONLY_NAME_FITS: "is not on the roster, but has the name of {students:or}",
        FlagKind.POSSIBLE_STUDENTS: "could be {students:or} on the roster",
        FlagKind.POSSIBLE_TEAMS: "could be the work of {teams:or}",
        FlagKind.UPLOADER_NOT_IN_TEAM: (
            "could be the work of {teams:or}, but has the number of {student}"
        ),
        FlagKind.ONE_OF_SEVERAL_HAND_INS: (
            "is one of several hand-ins that fit {student} on the roster"
        ),
        FlagKind.OTHER_NAME: "handed in as {name}",
        FlagKind.OTHER_NAME_OR_TEAM: (
            "handed in as {name}: if that is a team, name its members with --groups"
        ),
        FlagKind.SAME_NAME: "has the same name as {student}; they are kept apart by ID",
        FlagKind.MAY_BE_SECTION: (
            "may hold the work of several students ({students:people}). If it does, give each a "
            "folder beside it"
        ),
        FlagKind.MAY_BE_SECTION_WITHOUT_ROSTER: (
            "may hold the work of several students ({students:people}). If it does, give a roster"
        ),
        FlagKind.MAY_BE_DUPLICATE: "may be another hand-in of {student}",
        FlagKind.MAY_OWN_HAND_IN: "the hand-in {hand_in} may be theirs",
        FlagKind.OF_MEMBER: "{student}: {parts}",
        FlagKind.TEAM_SCORES_DIFFER: "there are several hand-ins: {parts}",
        FlagKind.SCORE_OF_MEMBER: "{file} of {student} earns {score}",
        FlagKind.TEAM_FAILURES_DIFFER: (
            "there are several hand-ins, and not all of them fail for the same reason"
        ),
        FlagKind.DAYS_LATE_UNKNOWN: "it is late, and the course site does not say by how many days",
        FlagKind.PENALTY_NOT_STATED: (
            "it is late, and overrides.csv does not say whether the penalty reduces its score "
            "(late_penalty: yes or no)"
        ),
        FlagKind.LATER_THAN_TEAMMATE: "{roster} makes them later than a teammate",
        FlagKind.FILES_AGAINST_WORKSHEET: (
            "the source has files of theirs, against the worksheet. Download both again"
        ),
        FlagKind.NO_FILES_AGAINST_WORKSHEET: (
            "the source has no files of theirs, against the worksheet. Download both again"
        ),
        FlagKind.UNREAD_LATENESS: (
            "may be late ('{status}'): download the worksheet in English or German"
        ),
        FlagKind.MINUTES_LEFT_OUT: "Moodle leaves out minutes here, so another day may have begun",
        FlagKind.ON_PROBLEM: "{problem}: {parts}",
        FlagKind.FULL_MARKS_WITH_FAILURE: (
            "{problem}: fails {case} yet earns full marks, so the secret tests miss something. "
            "The score stands"
        ),
        FlagKind.SUSPECT_CASE: "{problem}: is {case} right? None pass it; {count} get: {message}",
        FlagKind.POSSIBLE_MISSING_MINUS: (
            "overrides.csv adds {points:g} to full marks: is its minus missing?"
        ),
        FlagKind.FILE_WITHOUT_OWNER: "{file}: {message}",
        FlagKind.TEXT: "{text}",
    }
)
