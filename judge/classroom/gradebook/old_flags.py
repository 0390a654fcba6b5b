"""Turn the sentences that judge 0.2 stored for its flags into today's typed flags.

The sentences below are that release's, so they must stay as they are when today's are reworded.
A sentence that is read wrongly fits no flag of today. Then a person is only asked again.
"""

import re
from collections.abc import Iterable, Mapping
from string import Formatter
from types import MappingProxyType
from typing import Any

from judge.classroom.gradebook.flags import Flag, FlagKind

_Sentences = Mapping[FlagKind, str]
"""A table of each kind's sentence. The first sentence that fits a text counts."""

_UNJUDGED_FILES: _Sentences = MappingProxyType(
    {
        FlagKind.LINK: "{file} is a link, which is never followed",
        FlagKind.HIDDEN_FILE: "{file} is a hidden file",
        FlagKind.SOURCE_IN_CLUTTER: "{file} is left out as clutter, but holds {other}",
        FlagKind.BINARY_FILE: "{file} is binary, not source code",
        FlagKind.EMPTY_FILE: "{file} is empty",
        FlagKind.OTHER_ARCHIVE: "{file} is an archive that is not a zip",
        FlagKind.NOTEBOOK: "{file} is a notebook, not a source file",
        FlagKind.OTHER_LANGUAGE: "{file} is in a language that is not set up",
        FlagKind.NOT_A_SOURCE_FILE: "{file} may hold the solution, but is not a source file",
        FlagKind.UNREADABLE_FILE: "{file} {reason}",
    }
)
_FLAGS: _Sentences = MappingProxyType(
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
        FlagKind.TEAM_SCORES_DIFFER: "the team handed in several: {parts}",
        FlagKind.NAMED_FILE_IS_UNUSED: (
            "{other} has the problem's name, but only {file} is a solution"
        ),
        FlagKind.EARNS_ON_SEVERAL_PROBLEMS: (
            "{file} is named after no problem, and earns points on several"
        ),
        FlagKind.CODE_IN_DOCUMENT: "{file} holds code, but is not a source file. Give a score",
        FlagKind.LAST_UPLOAD_GRADED: "of {names}, the last upload was graded",
        FlagKind.MORE_FLAGS: "and {count} more like that",
        FlagKind.FROM_LATER_ATTEMPT: "{parts}, and is from a later attempt",
        FlagKind.IMPORTED_FROM_PACKAGE: "{file} imports {other} as part of a package",
        FlagKind.NAMES_UNREADABLE_FILE: "{file} names {other}, which {reason}",
        FlagKind.MISSED_NAME: "{file} missed '{name}', which may be in {other}",
        FlagKind.OTHER_VERSION: "{other} may be meant in place of {file}",
        FlagKind.MISREAD_SOURCE: (
            "{file} is not saved as UTF-8, and may have been misread as {encoding}"
        ),
        FlagKind.MISREAD_FILE_NAME: "{file} may need {other}, if that name was misread",
        FlagKind.NOT_PYTHON: "{file} is in {language}, but the driver can test only Python",
        FlagKind.FILE_IS_DRIVER: "{file} is the problem's driver, not a solution",
        FlagKind.UNCALLED_FUNCTIONS: "{file} defines {names}, which no driver is known to call",
        FlagKind.FAILS_ON_IMPORT: (
            "{file} fails before the driver can call its functions: {message}"
        ),
        FlagKind.DRIVER_CRASHES: (
            "with {file}, the driver crashes on {case}, perhaps by its own fault: {message}. As "
            "it is, it earns {score}"
        ),
        FlagKind.MISSING_FUNCTION: (
            "the driver finds no {name} in {file}, {parts}. As it is, it earns {score}"
        ),
        FlagKind.REPLACED_BY_INCLUDED_FILE: "{file} is replaced by the package's file of that name",
        FlagKind.DOES_NOT_LINK: "{file} does not link with the package's files: {message}",
        FlagKind.NOT_THE_NEEDED_MODULE: "{file} is not the {name} that the package's {other} needs",
        FlagKind.CANNOT_TRY_BOTH: (
            "{file} and {other} cannot both be tried, as the package's program goes by names"
        ),
        FlagKind.NOT_ON_ROSTER: "is not on the roster",
        FlagKind.NUMBER_AND_NAME_DISAGREE: "has the number of {student} but the name {name}",
        FlagKind.ONLY_NAME_FITS: "is not on the roster, but has the name of {students}",
        FlagKind.POSSIBLE_STUDENTS: "could be {students} on the roster",
        FlagKind.UPLOADER_NOT_IN_TEAM: (
            "could be the work of {teams}, but has the number of {student}"
        ),
        FlagKind.POSSIBLE_TEAMS: "could be the work of {teams}",
        FlagKind.ONE_OF_SEVERAL_HAND_INS: (
            "is one of several hand-ins that fit {student} on the roster"
        ),
        FlagKind.OTHER_NAME_OR_TEAM: (
            "handed in as {name}: if that is a team, name its members with --groups"
        ),
        FlagKind.OTHER_NAME: "handed in as {name}",
        FlagKind.SAME_NAME: "has the same name as {student}; they are kept apart by ID",
        FlagKind.MAY_OWN_HAND_IN: "the hand-in {hand_in} may be theirs",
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
        **_UNJUDGED_FILES,
        FlagKind.FORBIDDEN: "{parts}",
    }
)
_PARTS: _Sentences = MappingProxyType(
    {
        FlagKind.MORE_FORBIDDEN_USES: "{parts} (and {count} more)",
        FlagKind.FORBIDDEN_USE: "{file}, line {line}, uses {name}, which is forbidden",
        FlagKind.UNCHECKED_FILE: "{file} cannot be checked for {names}, as {message}",
        FlagKind.WOULD_EARN: "{file} would earn {score} of {max_score}",
        FlagKind.CANNOT_BE_PARSED: "which judge cannot parse",
        FlagKind.DEFINES_SIMILAR_NAME: "which defines {name} on line {line}",
        FlagKind.DEFINED_IN_OTHER_FILE: "but {file} defines it",
        FlagKind.DEFINES_OTHER_NAMES: "which defines {names}",
    }
)
_SCORES_OF_FILES: _Sentences = MappingProxyType({FlagKind.SCORE_OF_FILE: "{file} earns {score}"})
_SCORES_OF_MEMBERS: _Sentences = MappingProxyType(
    {FlagKind.SCORE_OF_MEMBER: "{file} of {student} earns {score}"}
)
_NOTES_ON_STUDENT: _Sentences = MappingProxyType(
    {
        FlagKind.FULL_MARKS_WITH_FAILURE: (
            "{problem}: fails {case} yet earns full marks, so the secret tests miss something. "
            "The score stands"
        ),
    }
)
_NOTES_ON_CLASS: _Sentences = MappingProxyType(
    {
        FlagKind.SUSPECT_CASE: "{problem}: is {case} right? None pass it; {count} get: {message}",
        FlagKind.FILE_WITHOUT_OWNER: "{file}: {message}",
    }
)

_NUMBER = r"[-+]?\d[\d.]*(?:e[-+]\d+)?"
_NUMBERS = ("count", "limit", "line", "score", "max_score", "value")
_TEXTS = ("parts", "message", "reason_given")
_SEPARATORS = MappingProxyType({"names": ", ", "students": " or ", "teams": " or "})
_UNREADABLE = (
    "(?:is too large|is corrupt|is not read|is an empty zip|nests zips|holds more than"
    "|has an unreadable folder).*"
)


def read_flag(text: str) -> Flag:
    """Return the flag for a sentence of judge 0.2. An unknown sentence gets the kind `TEXT`."""
    if flag := _match(text, _FLAGS):
        return flag
    if prefixed := _split_prefix(text):
        member, rest = prefixed
        return Flag.of(FlagKind.OF_MEMBER, read_flag(rest), student=member)
    return Flag.of(FlagKind.TEXT, text=text)


def read_note_on_class(text: str) -> Flag:
    return _match(text, _NOTES_ON_CLASS) or Flag.of(FlagKind.TEXT, text=text)


def read_note_on_student(text: str) -> Flag:
    if flag := _match(text, _NOTES_ON_STUDENT) or _match(text, _FLAGS):
        return flag
    if prefixed := _split_prefix(text):
        problem, rest = prefixed
        return Flag.of(FlagKind.ON_PROBLEM, read_flag(rest), problem=problem)
    return Flag.of(FlagKind.TEXT, text=text)


def _split_prefix(text: str) -> tuple[str, str] | None:
    """Split "name: sentence" into the name and the sentence."""
    name, colon, rest = text.partition(": ")
    return (name, rest) if colon else None


def _match(text: str, sentences: _Sentences) -> Flag | None:
    for kind, sentence in sentences.items():
        facts = facts_in(text, sentence)
        if facts is None:
            continue
        if "parts" not in facts:
            return Flag.of(kind, **facts, **_cause_in(facts.get("message", ""), kind))
        if parts := _parts(kind, facts.pop("parts")):
            return Flag.of(kind, *parts, **facts)
    return None


def _cause_in(message: str, kind: FlagKind) -> dict[str, str]:
    """Return the facts of the cause that an old message names, under the names of today's flags."""
    match kind:
        case FlagKind.FAILS_ON_IMPORT | FlagKind.DRIVER_CRASHES:
            if found := re.match(r"\w+Error(?=[:,]|$)", message):
                return {"error": found[0]}
        case FlagKind.DOES_NOT_LINK:
            text = re.sub("[‘’`]", "'", message)
            if found := re.search("(undefined reference to|multiple definition of) '.+?'", text):
                return {"report": found[0]}
        case FlagKind.SUSPECT_CASE:
            # The message lacks the whole lines that are today's facts. This fact fits no flag of
            # today, so the note is shown once more. No grade depends on it.
            return {"text": message}
    return {}


def _parts(kind: FlagKind, text: str) -> list[Flag]:
    """Read `text` as the parts of a flag of this kind. Return no parts if it does not fit."""
    scores = re.findall(f"(.+? earns {_NUMBER})(?:, |$)", text)
    match kind:
        case FlagKind.CANDIDATES_DIFFER | FlagKind.NO_FILE_IS_NAMED:
            return _match_all(scores, _SCORES_OF_FILES)
        case FlagKind.TEAM_SCORES_DIFFER:
            return _match_all(scores, _SCORES_OF_MEMBERS)
        case FlagKind.FROM_LATER_ATTEMPT:
            return _match_all([text], _UNJUDGED_FILES) or _match_all([text], _FLAGS)
    return _match_all(text.split("; "), _PARTS)


def _match_all(texts: Iterable[str], sentences: _Sentences) -> list[Flag]:
    flags = []
    for text in texts:
        if not (flag := _match(text, sentences)):
            return []
        flags.append(flag)
    return flags


def facts_in(text: str, sentence: str) -> dict[str, Any] | None:
    """Return what stands in `text` for each placeholder of `sentence`, if the two fit."""
    pattern = ""
    for literal, name, _, _ in Formatter().parse(sentence):
        pattern += re.escape(literal)
        if name:
            pattern += f"(?P<{name}>{_pattern_of(name)})"
    if not (found := re.fullmatch(pattern, text, re.DOTALL)):
        return None
    facts = {name: _value_of(name, value) for name, value in found.groupdict().items()}
    if "reason" in facts:
        facts["message"] = facts.pop("reason")
    return facts


def _pattern_of(name: str) -> str:
    if name in _NUMBERS:
        return _NUMBER
    if name in _TEXTS:
        return ".*"
    if name == "reason":
        return _UNREADABLE
    return "(?:(?!: ).)+?"  # a colon ends the name of a team member or a problem


def _value_of(name: str, text: str) -> object:
    if name in _NUMBERS:
        return int(text) if text.isdecimal() else float(text)
    if name in _SEPARATORS:
        return tuple(text.split(_SEPARATORS[name]))
    return text
