"""Run `judge similar`: compare the programs in a class's download, or in a graded class."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.assignment import Assignment
from judge.classroom.gradebook.saved import GRADEBOOK_FILE, load_gradebook
from judge.classroom.intake.archive import Item, Unreadable
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.intake.uploads import current_files, open_uploads
from judge.classroom.preparation.class_list import class_list, open_download
from judge.classroom.similarity.graded import compare_gradebook, possible_owners
from judge.classroom.similarity.starter import read_starter, starter_of_class
from judge.classroom.sites.site import Warn
from judge.classroom.students.ownership import Ownership
from judge.decoding import as_utf8, codec_named, is_text
from judge.discovery.file_names import ProblemNames
from judge.discovery.programs import resemblance
from judge.engine.executors.local import LocalExecutor, default_slots
from judge.errors import UsageError
from judge.execution.worker import Worker
from judge.formats.workspace import Workspace
from judge.languages import Toolchains
from judge.sandbox import find_sandbox
from judge.similarity.comparison import ClassComparison, StudentFiles
from judge.similarity.files import LANGUAGES, FileResult, FileToRead, family_to_compare, read_each
from judge.similarity.fingerprint import MAX_FILE_KB

_FILES_A_TASK = 50


class SimilarOptions(Struct, frozen=True, kw_only=True):
    starter: Path | None = None
    roster: str | None = None
    groups: str | None = None
    encoding: str | None = None
    problems: tuple[str, ...] = ()
    """The problems that files or folders may be named after. By default they are the course's."""


def compare_source(source: Path, options: SimilarOptions, warn: Warn) -> ClassComparison:
    """Compare the class in `source`, which is what `grade` takes or the folder that it wrote."""
    if (source / GRADEBOOK_FILE).is_file():
        if options != SimilarOptions(starter=options.starter):
            raise UsageError(
                f"{source} is graded, so its students and problems are settled. "
                "Leave out --roster, --groups, --encoding and --problem."
            )
        starter = starter_of_class(source, options.starter).files
        return compare_gradebook(load_gradebook(source), starter, read_in_parallel)
    return _compare_download(source, options, warn)


def _compare_download(source: Path, options: SimilarOptions, warn: Warn) -> ClassComparison:
    """Compare a class that is not graded, with the students and teams that `grade` would find."""
    if options.encoding:
        codec_named(options.encoding)
    starter, workspace = read_starter(options.starter), Workspace.current()
    names = [Path(name).name for name in options.problems] or list(workspace.problem_folders())
    clues = Clues.of(names, workspace, Toolchains(None, workspace.settings.languages))
    remarks: list[str] = []
    with ExitStack() as stack:
        items = open_download(source, stack, options.encoding, warn)
        given = Assignment(
            folder=os.getcwd(),
            roster=options.roster,
            groups=options.groups,
            encoding=options.encoding,
        )
        nowhere = Path(os.devnull)  # Nothing is written, so no input file can be overwritten.
        found = class_list(source, items, clues, given, nowhere, warn)
        ownership = found.ownership
        flagged = (note for note in found.sorting.notes if note.fate == "flagged")
        remarks += (f"{note.path} is left out: {note.reason}" for note in flagged)
        remarks += possible_owners(ownership.students.values())
        submissions = list(_submissions(ownership, clues, remarks))
    return ClassComparison(submissions, starter, remarks, read_in_parallel)


def _submissions(ownership: Ownership, clues: Clues, remarks: list[str]) -> Iterator[StudentFiles]:
    read: dict[HandIn, list[tuple[str, bytes]]] = {}
    for key, hand_ins in ownership.hand_ins.items():
        for hand_in in hand_ins:
            if hand_in not in read:
                read[hand_in] = _sources(hand_in, key, clues, remarks)
        if hand_ins:
            files = tuple(file for hand_in in hand_ins for file in read[hand_in])
            problems = {name: _problems_of(name, clues) for name, _ in files}
            yield StudentFiles(key, ownership.students[key].team or hand_ins[0], files, problems)


def _problems_of(name: str, clues: Clues) -> Sequence[str]:
    """Return the problem that a file is named after, or else the only one that there is."""
    if problem := clues.names.problem_of(name):
        return [problem]
    return clues.names.problems if len(clues.names.problems) == 1 else ()


def _sources(
    hand_in: HandIn, student: str, clues: Clues, remarks: list[str]
) -> list[tuple[str, bytes]]:
    """Return the hand-in's files to compare, and add a remark for each that is left out."""
    files = []
    with ExitStack() as stack:
        uploads = open_uploads(hand_in, stack)
        troubles = list(uploads.unreadable)
        # Clues without problems make `current_files` keep the earlier uploads too.
        unnamed = replace(clues, names=ProblemNames(()))
        for name, item in current_files(uploads.files, "", unnamed).items():
            try:
                if file := _file_to_compare(name, item, clues):
                    files.append(file)
            except Unreadable as why:
                troubles.append((item, str(why)))
    remarks += (f"{item.name} of {student} is left out: it {why}" for item, why in troubles)
    if not files and not troubles:
        remarks.append(f"{student} is left out: no file of theirs is in {LANGUAGES}")
    return files


def _file_to_compare(name: str, item: Item, clues: Clues) -> tuple[str, bytes] | None:
    """Return a source file's name and content, or None for another kind of file.

    Raise `Unreadable` for a source file that cannot be compared.
    """
    is_small = item.size <= MAX_FILE_KB << 10
    if family_to_compare(name):
        if not is_small:
            raise Unreadable(f"is over {MAX_FILE_KB} KiB")
        return name, item.read()
    if clues.is_source(name):
        raise Unreadable(f"is not in {LANGUAGES}")
    stem, extension = posixpath.splitext(name)
    if is_small and extension.lower() in ("", ".txt"):
        # A program that was saved as text gets the extension that it should have had.
        content = item.read()
        if is_text(content) and (found := resemblance(as_utf8(content))):
            return stem + found[1], content
    return None


class ReadFiles(Struct, frozen=True):
    """A task that reads some files into tokens on a worker."""

    files: Sequence[FileToRead]
    given: frozenset[int]
    """The hashes of the starter code, which does not count as copied."""

    def run(self, _: Worker, /) -> list[FileResult]:
        return read_each(self.files, self.given)


def read_in_parallel(files: Sequence[FileToRead], given: frozenset[int]) -> list[FileResult]:
    """Read a large class's files on every core. Reading is half of a comparison's work."""
    if len(files) <= _FILES_A_TASK:
        return read_each(files, given)
    starts = range(0, len(files), _FILES_A_TASK)
    with LocalExecutor(default_slots(), find_sandbox()) as executor:
        tasks = (ReadFiles(files[start : start + _FILES_A_TASK], given) for start in starts)
        return list(chain.from_iterable(executor.map(tasks)))
