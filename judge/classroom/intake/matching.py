"""Decide which of a student's files is the solution to which problem, or say why not."""

import contextlib
import fnmatch
import posixpath
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from judge.classroom.intake.archive import Item, Unreadable, unpack
from judge.classroom.intake.layouts import ARCHIVES, HandIn
from judge.classroom.records import Fate, FileNote
from judge.model import MIB, Source
from judge.text import wide_encoding

_MOST_COMPANIONS, _MOST_COMPANION_BYTES = 100, MIB
_USES = re.compile(
    rb"""(?m)^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., ]+)|#[ \t]*include[ \t]*"(\w+))"""
)


class Matcher:
    def __init__(
        self,
        problems: Sequence[str],
        patterns: Mapping[str, Sequence[str]],
        extensions: Sequence[str],
    ) -> None:
        self.problems, self._patterns, self._extensions = (
            problems,
            patterns,
            tuple(map(str.lower, extensions)),
        )

    def is_source(self, name: str) -> bool:
        return _real_name(name).lower().endswith(self._extensions)

    def problem_of(self, name: str) -> str | None:
        """By a configured pattern, else by the file's name, else by a folder's."""
        lowered = _real_name(name).lower()
        for problem in self.problems:
            for pattern in map(str.lower, self._patterns.get(problem, ())):
                if fnmatch.fnmatchcase(lowered, pattern) or fnmatch.fnmatchcase(
                    lowered, f"*/{pattern}"
                ):
                    return problem
        for part in reversed(posixpath.splitext(lowered)[0].split("/")):
            named = [problem for problem in self.problems if _names(part, problem)]
            # `lightsout-grid.py` names `lightsout` too, but only as part of the longer name.
            named = [
                p for p in named if not any(p != q and _letters(p) in _letters(q) for q in named)
            ]
            if len(named) == 1:
                return named[0]
        return None

    def match(self, hand_in: HandIn) -> list[FileNote]:
        """Fill in the student's sources and flags; return what became of each file."""
        with ExitStack() as stack:
            return _Matching(self, hand_in).run(stack)


class _Matching:
    def __init__(self, matcher: Matcher, hand_in: HandIn) -> None:
        self._matcher, self._hand_in, self._student = matcher, hand_in, hand_in.student
        self._notes: dict[int, FileNote] = {}
        self._files: list[Item] = []
        self._contents: dict[int, bytes] = {}
        self._doubtful: list[tuple[Item, str]] = []
        """Files that may hold a solution, but cannot be judged as they are."""

    def run(self, stack: ExitStack) -> list[FileNote]:
        self._gather(stack)
        matcher, student = self._matcher, self._student
        sources = [item for item in self._files if id(item) in self._contents]
        imported = {name for item in sources for name in self._uses(item) - {_module(item)}}
        mains = [
            item
            for item in sources
            if _module(item) not in imported or self._is_other_program(item)
        ] or sources
        owner = {id(item): matcher.problem_of(item.name) for item in sources}
        for problem in matcher.problems:
            named = [item for item in sources if owner[id(item)] == problem]
            candidates = [item for item in named if item in mains] or named
            if len(matcher.problems) == 1 and not candidates and not self._is_doubted(problem):
                candidates = mains
            self._choose(problem, self._picked_by_hand(problem, sources) or candidates)
        open_problems = [
            p for p in matcher.problems if p not in {*student.sources, *student.undecided}
        ]
        for item in mains:
            if id(item) not in self._notes and not owner[id(item)]:
                self._doubtful.append((item, "is named after no problem"))
        for item, why in self._doubtful:
            named_for = matcher.problem_of(item.name)
            blocked = [problem for problem in open_problems if named_for in (None, problem)]
            self._note(item, "flagged" if blocked else "ignored", why)
            if blocked:
                student.undecided.update(blocked)
                student.flags.append(f"{item.name} {why}")
        if not student.sources and not student.undecided:
            student.undecided.update(matcher.problems)
            student.flags.append("handed in no source file")
        for item in self._files:
            is_source = id(item) in self._contents
            reason = "not part of the file that was graded" if is_source else "not a source file"
            if id(item) not in self._notes:
                self._note(item, "ignored" if student.sources else "flagged", reason)
        return list(self._notes.values())

    def _gather(self, stack: ExitStack) -> None:
        for outer in self._hand_in.items:
            try:
                self._files += unpack(outer, stack) if outer.is_zip else [outer]
            except Unreadable as why:
                self._doubtful.append((outer, str(why)))
        for item in self._files:
            if item.skip:
                self._note(item, "ignored", item.skip)
            elif item.name.lower().endswith(ARCHIVES):
                self._doubtful.append((item, "is an archive that is not a zip"))
            elif item.name.lower().endswith(".ipynb"):
                self._doubtful.append((item, "is a notebook, not a source file"))
            elif self._matcher.is_source(item.name):
                try:
                    self._contents[id(item)] = _source_text(item)
                except Unreadable as why:
                    self._doubtful.append((item, str(why)))

    def _is_doubted(self, problem: str) -> bool:
        """Whether a file by this problem's name is there but broken: no other stands in for it."""
        return any(self._matcher.problem_of(item.name) == problem for item, _ in self._doubtful)

    def _picked_by_hand(self, problem: str, sources: list[Item]) -> list[Item]:
        for row in self._student.adjustments:
            if row.file and row.problem in (problem, None):
                exact = [item for item in sources if row.file in (item.path, item.name)]
                picked = exact or [item for item in sources if item.name.endswith(f"/{row.file}")]
                if not picked:
                    self._student.flags.append(f"the overrides name {row.file}, which is not there")
                return picked
        return []

    def _choose(self, problem: str, candidates: list[Item]) -> None:
        student, order = self._student, self._hand_in.upload_order
        entries = [item for item in candidates if posixpath.basename(item.name) == "main.py"]
        if len(entries) == 1:
            folder = posixpath.dirname(entries[0].name)
            if all(item.name.startswith(folder) for item in candidates):
                candidates = entries
        distinct = list({self._contents[id(item)]: item for item in reversed(candidates)}.values())
        if len(distinct) > 1:
            names = ", ".join(item.name for item in candidates)
            same_name = len({_module(item) for item in distinct}) == 1
            if same_name and all(item.path in order for item in distinct):
                distinct = [max(distinct, key=lambda item: order[item.path])]
                student.flags.append(f"{problem}: of {names}, the last upload was graded")
            else:
                student.undecided.add(problem)
                student.flags.append(f"{problem}: any of {names} could be the solution")
                for item in candidates:
                    self._note(item, "flagged", f"is one of several candidates for {problem}")
                return
        if distinct:
            student.sources[problem] = self._source(distinct[0], problem)

    def _source(self, main: Item, problem: str) -> Source:
        """The file alone, or with what lies beside it if it uses any of that."""
        self._note(main, "graded", problem)
        folder, entry = posixpath.split(_real_name(main.name))
        prefix = f"{folder}/" if folder else ""
        beside = [
            item
            for item in self._files
            if item is not main
            and item.name.startswith(prefix)
            and not item.skip
            and not self._is_other_program(item)
        ]
        uses = self._uses(main)
        tops = {_stem(item.name.removeprefix(prefix).partition("/")[0]) for item in beside}
        files = {entry: self._contents[id(main)]}
        if entry == "main.py" or uses & tops:
            small = [item for item in beside if item.size <= _MOST_COMPANION_BYTES]
            for item in small[:_MOST_COMPANIONS]:
                name = _real_name(item.name).removeprefix(prefix)
                if "/" not in name and _module(item) in uses:  # undo a site's renaming
                    name = _module(item) + posixpath.splitext(name)[1]
                clash = any(
                    f"{name}/".startswith(f"{o}/") or o.startswith(f"{name}/") for o in files
                )
                with contextlib.suppress(Unreadable):
                    if not clash:
                        files[name] = item.read()
                        if id(item) not in self._notes and self._matcher.is_source(name):
                            self._note(item, "graded", f"{problem}, beside {entry}")
        return Source(main.name, tuple(files.items()), entry, is_folder=len(files) > 1)

    def _is_other_program(self, item: Item) -> bool:
        """Compiled sources are compiled together, so one with a `main` of its own must stay out."""
        is_python = _real_name(item.name).lower().endswith(".py")
        return not is_python and bool(re.search(rb"\bmain\s*\(", self._contents.get(id(item), b"")))

    def _uses(self, item: Item) -> set[str]:
        if _real_name(item.name).lower().endswith(".java"):  # a class beside it needs no import
            return set(re.findall(r"\b[A-Z]\w*", self._contents[id(item)].decode(errors="replace")))
        found = b" ".join(b" ".join(groups) for groups in _USES.findall(self._contents[id(item)]))
        return set(re.findall(r"\w+", found.decode(errors="replace")))

    def _note(self, item: Item, fate: Fate, reason: str) -> None:
        self._notes[id(item)] = FileNote(item.path, fate, reason, self._student.key)


def _source_text(item: Item) -> bytes:
    content = item.read()
    if not content.strip():
        raise Unreadable("is empty")
    if b"\0" in content and not wide_encoding(content):
        raise Unreadable("is binary, not source code")
    return content


def _real_name(name: str) -> str:
    """Windows hides the `.txt` of `sol.py.txt`."""
    return re.sub(r"(?i)(\.[a-z]{1,4})\.txt$", r"\1", name)


def _stem(file_name: str) -> str:
    """Without the extension, and the `-1` or ` (1)` that marks a second upload."""
    return re.sub(r"(-\d+| ?\(\d+\))$", "", posixpath.splitext(_real_name(file_name))[0])


def _module(item: Item) -> str:
    return _stem(posixpath.basename(item.name))


def _names(text: str, problem: str) -> bool:
    """Whether `text` spells the problem's name. A short name must stand as a word of its own."""
    letters = _letters(problem)
    spelling = r"[\W_]*".join(letters) + r"(?!\d)" * letters[-1:].isdigit()
    if len(letters) < 4:
        spelling = rf"(?<![^\W\d_]){spelling}(?![^\W\d_])"
    return bool(letters and re.search(spelling, text))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())
