"""Find the student's name and number in the name of a folder or file.

This is for a download that a person has arranged, where no course site's naming rule applies.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from judge.classroom.personal_names import is_written_without_spaces
from judge.discovery.file_names import is_set_aside, is_test, words

_IMPERSONAL_WORDS = frozenset(
    {"main", "solution", "sol", "solve", "program", "code", "src", "lib", "include", "project"}
    | {"helper", "helpers", "util", "utils", "hw", "homework", "lab", "assignment", "java", "app"}
    | {"my", "final", "fixed", "new", "v", "submissions", "class", "section", "students"}
)
"""These words are about the work, so they are not taken for part of a student's name."""
_UPLOAD_WORDS = frozenset({"attempt", "try", "version", "resubmission", "late"})
_TEAM = r"(?<![^\W\d_])(?:team|group|groupe|gruppe|grupo|[eé]quipe|equipo)|组"
_TEAM_NUMBER = re.compile(rf"(?i)(?:{_TEAM})[\W_]*\d+")

_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|a[pbv]r|ma[iy]|ju[nli]|a[uo][gû]|sep|o[ck]t|nov|d[eé][cz])\w*\.?"
_YEAR = r"20\d\d"
_DATES = (
    rf"(?<![^\W\d_]){_MONTH} \d\d?,? {_YEAR}",
    rf"\d\d?\.? {_MONTH},? {_YEAR}",
    rf"{_YEAR}[-._年]\d\d?[-._月]\d\d?日?",
    rf"\d\d?[-.]\d\d?[-.]{_YEAR}",
)
_CLOCK = r"\d\d?(?:[-.:_h]?\d\d){1,2}(?: ?[ap]m)?"
_TIMESTAMP = re.compile(rf"(?i)(?<!\d)(?:{'|'.join(_DATES)})(?:[-_ ,T]+{_CLOCK})?(?!\d)")
_COPY_NUMBER = re.compile(r"\(\d\d?\)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PIECE = re.compile(r"(?P<word>[^\W\d_]+)(?:[-_ ]?\d\d?(?!\d))?|\d+")
_MIN_ID_DIGITS = 4
_SEPARATORS = "-_ ."


class FolderName(Struct, frozen=True):
    """The parts of a folder's or file's name that may tell whose it is."""

    undated: str
    """The name without its date and time."""
    is_dated: bool
    words: tuple[str, ...]
    """The words that may be a person's name, in lower case."""
    numbers: tuple[str, ...]
    """The numbers in the name, except those of versions and exercises."""
    team_numbers: tuple[str, ...]
    """The numbers that follow a word such as Team."""

    @property
    def ids(self) -> list[str]:
        """The numbers that are long enough to be a student's."""
        return [number for number in self.numbers if len(number) >= _MIN_ID_DIGITS]

    @property
    def is_whole_name(self) -> bool:
        """True if the words may be both a given name and a family name."""
        return len(self.words) > 1 or any(map(is_written_without_spaces, self.words))

    @property
    def person(self) -> tuple[str, ...]:
        """A key that is equal for folders that may be one person's. It may be empty.

        A system that puts a date in each name may also add an upload number. So if a dated name has
        a person's whole name, its numbers are ignored.
        """
        if self.is_dated and self.is_whole_name and not self.team_numbers:
            return tuple(sorted(self.words))
        return (*sorted(self.words), *self.numbers)


def read_folder_name(name: str, problems: Sequence[str]) -> FolderName:
    undated = _TIMESTAMP.sub(" ", name)
    pieces = list(_PIECE.finditer(_CAMEL_CASE.sub(" ", _COPY_NUMBER.sub(" ", undated))))
    kept = [piece for piece in pieces if not is_about_work(piece["word"] or "", problems)]
    kept = kept or pieces[:1]  # a student may be called Sol or My
    own_words = [piece["word"].casefold() for piece in kept if piece["word"]]
    numbers = [number for piece in kept for number in re.findall(r"\d+", piece[0])]
    team_numbers = [re.sub(r"\D", "", found) for found in _TEAM_NUMBER.findall(undated)]
    return FolderName(
        undated, undated != name, tuple(own_words), tuple(numbers), tuple(team_numbers)
    )


def student_in(file_name: str, problems: Sequence[str]) -> str:
    """Return the part of a file's name that names the student.

    It is `alice` for `alice.py`, `alice (1).py.txt`, `alice_frog.py` and `alice_frog_v2.py`.
    """
    # Take off the number of a copy, and extensions such as .py, .tar.gz and .py.txt.
    name = re.sub(r"(?i)( ?\(\d+\))?(\.tar|\.\w+(?=\.txt$))?\.\w+$", "", file_name)
    gap = f"[{_SEPARATORS}]"
    for problem in map(re.escape, sorted(problems, key=len, reverse=True)):
        # After a short problem name, the student's name may go on, as in mary_a_smith.
        tail = f"({gap}.*)?" if len(problem) > 2 else ""
        shorter = re.sub(rf"(?i)^{problem}{gap}+|{gap}+{problem}{tail}$", "", name)
        if shorter != name:
            return shorter or name
    return name


def is_about_work(word: str, problems: Sequence[str]) -> bool:
    """True if the word is about the work or its upload, such as `lab` or `attempt`."""
    return word.lower() in _UPLOAD_WORDS or is_impersonal_word(word.lower(), problems)


def is_impersonal_word(word: str, problems: Sequence[str]) -> bool:
    """True if this lower-case word is about the work, and so is no part of its author's name."""
    is_of_problem = any(word in words(problem) for problem in problems)
    return word in _IMPERSONAL_WORDS or is_of_problem or is_test(word) or is_set_aside(word)


def has_team_word(name: str) -> bool:
    return bool(re.search(rf"(?i)(?:{_TEAM})(?![^\W\d_])", name))
