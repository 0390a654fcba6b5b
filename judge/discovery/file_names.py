"""What the name of a student's file says of it.

A name only ever ranks one file above another. What it gets wrong costs a question to a person and
never a grade, because the files that it ranks lower are judged too when the score is low.
"""

import fnmatch
import posixpath
import re
from collections.abc import Mapping, Sequence

from judge.languages.file_trees import without_txt

_SET_ASIDE = frozenset(
    {"old", "older", "bak", "backup", "backups", "copy", "draft", "orig", "previous", "earlier"}
    | {"unused", "template", "starter", "skeleton", "kopie", "copie", "copia", "副本", "备份", "旧"}
)
_TESTS = frozenset({"test", "tests", "tester", "testing", "测试"})
_LATER = frozenset({"final", "fixed", "new", "latest", "corrected", "revised", "updated", "later"})
_ATTEMPT = frozenset({"v", "version", "try", "attempt", "versuch"})
_FIRST_GO = frozenset(
    {"first", "wrong", "broken", "buggy", "slow", "brute", "naive", "tmp", "temp"}
)
_UPLOAD_NUMBER = r"(-\d+| ?\(\d+\))$"


def stem(name: str) -> str:
    """Without folders and extensions."""
    return posixpath.basename(name).lstrip(".").partition(".")[0]


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def without_number(name: str) -> str:
    """Without the `-1` or ` (1)` that a site or a browser gives a second file of one name."""
    root, extension = posixpath.splitext(without_txt(name))
    shorter = re.sub(_UPLOAD_NUMBER, "", root)
    return (shorter if posixpath.basename(shorter) else root) + extension


def is_set_aside(name: str) -> bool:
    return bool(words(name) & _SET_ASIDE)


def is_test(name: str) -> bool:
    return bool(words(name) & _TESTS)


def is_main(name: str) -> bool:
    return letters(stem(name)) == "main"


def is_version_of(name: str, other: str) -> bool:
    """As `util (1).py`, `util_v2.py` and `new/util.py` are of `util.py`."""
    if name == other or posixpath.splitext(name.lower())[1] != posixpath.splitext(other.lower())[1]:
        return False
    own, base = letters(stem(name)), letters(stem(other))
    rest = words(stem(name)) - words(stem(other))
    return bool(base) and base in own and rest <= _LATER | _SET_ASIDE | _ATTEMPT | {"of"}


def claims_to_replace(name: str, other: str) -> bool:
    """Whether it may be a later attempt than `other`. In any language, an addition may say so."""
    folders = [posixpath.dirname(path) for path in (name, other)]
    extra = words(name.rpartition(".")[0]) - words(other)
    if folders[0] != folders[1] and (extra & _LATER or words(folders[0]) == words(folders[1])):
        return True  # such as v2/ beside v1/
    if letters(stem(other)) not in letters(stem(name)):
        return bool(extra & _LATER) and extra <= _LATER | _ATTEMPT | {"my", "solution"}
    rest = letters(stem(name)).replace(letters(stem(other)), "", 1)
    is_numbered = re.search(r"[2-9]|\d\d", rest) or without_number(name) != without_txt(name)
    return bool(is_numbered or words(stem(name)) - words(other) - _ATTEMPT - _FIRST_GO)


def task_folders(name: str) -> set[str]:
    """The folders above a file that number a task or a week, as `set0` does and `v2` does not."""
    found, parts = set(), name.split("/")[:-1]
    for end, part in enumerate(parts, 1):
        if series_of(f"{part}.") and not words(part) & (_LATER | _SET_ASIDE):
            found.add("/".join(parts[:end]))
    return found


def series_of(name: str) -> str | None:
    """What `ex1.py` and `ex2.py` have in common; None for a name that numbers no task."""
    series = re.sub(r"\d+", "#", name.lower().rpartition(".")[0])
    is_version = words(name) & _ATTEMPT or without_number(name) != without_txt(name)
    return series if "#" in series and not is_version else None


class ProblemNames:
    """Which of an assignment's problems a file is named after."""

    def __init__(
        self, problems: Sequence[str], patterns: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self.problems, self._patterns = problems, patterns or {}

    def problem_of(self, name: str) -> str | None:
        """By a configured pattern, else by the file's name, else by a folder's."""
        lowered = without_txt(name).lower()
        for problem in self.problems:
            for pattern in map(str.lower, self._patterns.get(problem, ())):
                if any(fnmatch.fnmatchcase(lowered, whole) for whole in (pattern, f"*/{pattern}")):
                    return problem
        for part in reversed(posixpath.splitext(lowered)[0].split("/")):
            named = [problem for problem in self.problems if _spells(part, problem)]
            # `lightsout-grid.py` names `lightsout` too, but only as part of the longer name.
            named = [
                p for p in named if not any(p != q and letters(p) in letters(q) for q in named)
            ]
            if len(named) == 1:
                return named[0]
        return None

    def is_exactly(self, name: str, problem: str) -> bool:
        """Whether it has the very name that a teacher would ask for."""
        spelt_out = posixpath.basename(name).lower() in map(
            str.lower, self._patterns.get(problem, ())
        )
        return spelt_out or letters(stem(name)) == letters(problem)


def _spells(text: str, problem: str) -> bool:
    """A short name must stand as a word of its own."""
    wanted = letters(problem)
    spelling = r"[\W_]*".join(wanted) + r"(?!\d)" * wanted[-1:].isdigit()
    if len(wanted) < 4:
        spelling = rf"(?<![^\W\d_]){spelling}(?![^\W\d_])"
    return bool(wanted and re.search(spelling, text))
