"""Flag the files of a hand-in that could hold the solution, but give no program to judge."""

import posixpath
from collections.abc import Iterator

from judge.classroom.choice.candidates import Candidates, FlaggedFiles, flagged
from judge.classroom.gradebook.flags import FlagKind
from judge.classroom.intake.archive import ARCHIVES, CLUTTER, LINK, Item
from judge.classroom.intake.hand_in import Clues
from judge.decoding import is_text
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_main, letters, stem, words
from judge.discovery.programs import is_source_text
from judge.formats.ignored_programs import PROGRAM_ENDINGS

_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".html", ".htm", ".url", ".lnk")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic")
_BUILT = (".o", ".obj", ".exe", ".out", ".class", ".jar", ".pyc")
_PROSE = frozenset({"report", "readme", "notes", "writeup", "bericht", "statement", "报告"})
_SOLUTION = frozenset({"solution", "code", "source", "program", "answer"})
_NOT_SOLUTIONS = ("sh", "bash", "bat", "cmd", "ps1", "d", "class", "jar", "exe")
"""These endings are those of scripts that start a program, and of what compilers leave."""
_COPY_FOLDERS = ("__macosx", ".ipynb_checkpoints", ".history", "site-packages", "cmakefiles")
_TOOLS = ("activate_this.py",)


def unjudged_files(
    found: Candidates, problem: str, clues: Clues, graded: Candidate | None
) -> Iterator[FlaggedFiles]:
    """Yield a flag for each such file, unless it is older than `graded` or for another problem."""
    names = clues.names
    has_attempt = bool(
        graded
        and graded.is_program
        and (graded.reads_input or names.is_exactly(graded.entry, problem))
    )
    for one in _Search(found, problem, clues, has_attempt=has_attempt).suspects():
        (item,) = one.files
        is_replaced = graded and item.submitted_at and item.attempt < found.item(graded).attempt
        is_for_another = names.is_for_another(item.name, problem)
        if not is_replaced and not (is_for_another and clues.is_source(item.name)):
            yield one


class _Search:
    """`has_attempt` means that the graded program is clearly a solution, so less is flagged."""

    def __init__(self, found: Candidates, problem: str, clues: Clues, *, has_attempt: bool) -> None:
        self._found, self._problem, self._has_attempt = found, problem, has_attempt
        self._names, self._is_source = clues.names, clues.is_source

    def suspects(self) -> Iterator[FlaggedFiles]:
        found = self._found
        for item, why in found.uploads.unreadable:
            yield flagged(FlagKind.UNREADABLE_FILE, item, file=item.name, message=why)
        for item in found.uploads.skipped:
            if item.skip == LINK and (self._is_source(item.name) or not self._has_attempt):
                yield flagged(FlagKind.LINK, item, file=item.name)
            elif item.skip == CLUTTER:
                yield from self._suspects_in_clutter(item)
        candidates = (one for one in found.discovery.candidates if not one.is_fallback)
        judged = {name for candidate in candidates for name in candidate.uses}
        for name, item in found.folder.items.items():
            if name not in judged and (kind := self._suspicion(name)):
                why = found.folder.unread[name] if kind is FlagKind.UNREADABLE_FILE else ""
                yield flagged(kind, item, file=item.name, message=why)

    def _suspects_in_clutter(self, item: Item) -> Iterator[FlaggedFiles]:
        base = posixpath.basename(item.name)
        if base.startswith("._"):  # macOS makes such a file beside each real one
            return
        if self._is_source(f"x{base}"):
            yield flagged(FlagKind.HIDDEN_FILE, item, file=item.name)
        elif base.lower() not in _COPY_FOLDERS:
            for name in item.holds:
                matters = not self._has_attempt or self._names.problem_of(name) == self._problem
                if matters and self._is_source(name) and not name.endswith(_TOOLS):
                    yield flagged(FlagKind.SOURCE_IN_CLUTTER, item, file=item.name, other=name)

    def _suspicion(self, name: str) -> FlagKind | None:
        if self._is_source(name):
            return self._suspicion_of_source(name)
        lowered = name.lower()
        if lowered.endswith(ARCHIVES):
            return FlagKind.OTHER_ARCHIVE
        if self._names.is_for_another(posixpath.basename(name), self._problem):
            return None
        if lowered.endswith(".ipynb"):
            return FlagKind.NOTEBOOK
        if self._is_in_other_language(name):
            return FlagKind.OTHER_LANGUAGE
        return FlagKind.NOT_A_SOURCE_FILE if self._may_hold_solution(name) else None

    def _suspicion_of_source(self, name: str) -> FlagKind | None:
        content = self._found.folder.contents.get(name)
        if content is None:
            return FlagKind.UNREADABLE_FILE
        if not is_text(content):
            return FlagKind.BINARY_FILE
        is_exact = self._names.is_exactly(name, self._problem)
        matters = is_exact or (not self._has_attempt and stem(name) != "__init__")
        return FlagKind.EMPTY_FILE if matters and not is_source_text(content) else None

    def _is_in_other_language(self, name: str) -> bool:
        ending = posixpath.splitext(name.lower())[1][1:]
        if ending not in PROGRAM_ENDINGS.split() or ending in _NOT_SOLUTIONS:
            return False
        is_apt = self._has_problem_name(name) or self._says_solution(name) or is_main(name)
        return is_apt or not self._has_attempt

    def _may_hold_solution(self, name: str) -> bool:
        """Return whether a file that is no source, such as a document, may hold the solution."""
        lowered, is_prose = name.lower(), bool(words(name) & _PROSE)
        if self._has_attempt:
            return lowered.endswith(_DOCUMENTS) and (
                self._names.is_exactly(name, self._problem)
                or self._says_solution(name)
                or (self._has_problem_name(name) and not is_prose)
            )
        if lowered.endswith(_BUILT) and self._has_source(name):
            return False
        is_unread = self._found.folder.contents.get(name) is None
        is_opaque = is_unread or lowered.endswith(_DOCUMENTS + _PICTURES + _BUILT)
        is_apt = self._has_problem_name(name) or self._says_solution(name)
        return is_apt or (is_opaque and not is_prose)

    def _has_problem_name(self, name: str) -> bool:
        """Return whether the file itself is named after the problem, and not only its folder."""
        is_named = self._names.problem_of(name) == self._problem
        return is_named and bool(self._names.problem_of(posixpath.basename(name)))

    def _says_solution(self, name: str) -> bool:
        """Return whether the name is like `solution.pdf` or `main.py.pdf`."""
        return letters(stem(name)) in _SOLUTION or self._is_source(posixpath.splitext(name)[0])

    def _has_source(self, built: str) -> bool:
        """Return whether a compiler may have made this file from one of the hand-in's sources."""
        sources = [stem(name) for name in self._found.folder.items if self._is_source(name)]
        return stem(built) in sources or bool(sources and not self._names.problem_of(built))
