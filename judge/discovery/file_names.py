"""Read hints from the name of a student's file: its problem, and whether it is old or a test.

A name only ranks one file above another. If the score is low, the files that rank lower are judged
too. So a misleading name can cause a question to a person, but never a final low grade.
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
_EARLY_ATTEMPT = frozenset(
    {"first", "wrong", "broken", "buggy", "slow", "brute", "naive", "tmp", "temp"}
)
_UPLOAD_NUMBER = r"(-\d+| ?\(\d+\))$"


def stem(name: str) -> str:
    """Return the file's name without its folders and extensions."""
    return posixpath.basename(name).lstrip(".").partition(".")[0]


def letters(text: str) -> str:
    """Return only the letters and digits of the text, in lower case."""
    return re.sub(r"[\W_]+", "", text.lower())


def words(name: str) -> set[str]:
    """Return the words of a name in lower case. `myFile_v2` has `my`, `file` and `v`."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def without_number(name: str) -> str:
    """Remove the `-1` or ` (1)` that a site or a browser adds to a second file of one name."""
    root, extension = posixpath.splitext(without_txt(name))
    shorter = re.sub(_UPLOAD_NUMBER, "", root)
    return (shorter if posixpath.basename(shorter) else root) + extension


def is_set_aside(name: str) -> bool:
    """True if the path calls the file an old copy, a draft or a template."""
    return bool(words(name) & _SET_ASIDE)


def is_test(name: str) -> bool:
    return bool(words(name) & _TESTS)


def is_main(name: str) -> bool:
    return letters(stem(name)) == "main"


def is_version_of(name: str, other: str) -> bool:
    """True if `name` is a version of `other`, as `a_v2.py` and `new/a.py` are of `a.py`."""
    if name == other or posixpath.splitext(name.lower())[1] != posixpath.splitext(other.lower())[1]:
        return False
    own, base = letters(stem(name)), letters(stem(other))
    rest = words(stem(name)) - words(stem(other))
    return bool(base) and base in own and rest <= _LATER | _SET_ASIDE | _ATTEMPT | {"of"}


def claims_to_replace(name: str, other: str) -> bool:
    """True if the name suggests a later attempt than `other`.

    Any word that is added to the other's name counts, because students write in many languages. The
    exceptions are words for an early attempt, such as `v1` and `slow`.
    """
    folders = [posixpath.dirname(path) for path in (name, other)]
    extra = words(name.rpartition(".")[0]) - words(other)
    if folders[0] != folders[1] and (extra & _LATER or words(folders[0]) == words(folders[1])):
        return True  # such as v2/ beside v1/
    if letters(stem(other)) not in letters(stem(name)):
        return bool(extra & _LATER) and extra <= _LATER | _ATTEMPT | {"my", "solution"}
    rest = letters(stem(name)).replace(letters(stem(other)), "", 1)
    is_numbered = re.search(r"[2-9]|\d\d", rest) or without_number(name) != without_txt(name)
    return bool(is_numbered or words(stem(name)) - words(other) - _ATTEMPT - _EARLY_ATTEMPT)


def task_folders(name: str) -> set[str]:
    """Return the folders above a file that number a task or a week: `set0`, but not `v2`."""
    found, parts = set(), name.split("/")[:-1]
    for end, part in enumerate(parts, 1):
        if series_of(f"{part}.") and not words(part) & (_LATER | _SET_ASIDE):
            found.add("/".join(parts[:end]))
    return found


def series_of(name: str) -> str | None:
    """Return the pattern `ex#` that `ex1.py` and `ex2.py` share, or None without a task number."""
    series = re.sub(r"\d+", "#", name.lower().rpartition(".")[0])
    is_version = words(name) & _ATTEMPT or without_number(name) != without_txt(name)
    return series if "#" in series and not is_version else None


class ProblemNames:
    """This class tells which of an assignment's problems a file is named after."""

    def __init__(
        self, problems: Sequence[str], patterns: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self.problems, self._patterns = problems, patterns or {}

    def problem_of(self, name: str) -> str | None:
        """Find the file's problem by a configured pattern, else by its name, else by a folder."""
        lowered = without_txt(name).lower()
        for problem in self.problems:
            for pattern in map(str.lower, self._patterns.get(problem, ())):
                if any(fnmatch.fnmatchcase(lowered, whole) for whole in (pattern, f"*/{pattern}")):
                    return problem
        for part in reversed(posixpath.splitext(lowered)[0].split("/")):
            named = [problem for problem in self.problems if _spells(part, problem)]
            # `lightsout-grid.py` names `lightsout` too, but only as part of the longer name.
            named = [problem for problem in named if not _is_part_of_another(problem, named)]
            if len(named) == 1:
                return named[0]
        return None

    def is_for_another(self, path: str, problem: str) -> bool:
        """True if the path names a problem, and not this one."""
        return self.problem_of(path) not in (None, problem)

    def is_exactly(self, name: str, problem: str) -> bool:
        """True if the file has exactly the name that a teacher would ask for."""
        patterns = [pattern.lower() for pattern in self._patterns.get(problem, ())]
        if posixpath.basename(name).lower() in patterns:
            return True
        return letters(stem(name)) == letters(problem)


def _is_part_of_another(problem: str, problems: Sequence[str]) -> bool:
    return any(other != problem and letters(problem) in letters(other) for other in problems)


def _spells(text: str, problem: str) -> bool:
    """True if the text holds the problem's name. A short name must be a word of its own."""
    wanted = letters(problem)
    spelling = r"[\W_]*".join(wanted)
    if wanted[-1:].isdigit():
        spelling += r"(?!\d)"  # `ex12` does not spell `ex1`
    if len(wanted) < 4:
        spelling = rf"(?<![^\W\d_]){spelling}(?![^\W\d_])"
    return bool(wanted and re.search(spelling, text))
