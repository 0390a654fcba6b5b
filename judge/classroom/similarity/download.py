"""Compare a class as it was downloaded, with the students and teams that `grade` would find."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.assignment import Assignment
from judge.classroom.gradebook.saved import GRADEBOOK_FILE, load_gradebook
from judge.classroom.intake.archive import Unreadable
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.intake.uploads import current_files, open_uploads
from judge.classroom.preparation.class_list import class_list
from judge.classroom.preparation.download import open_download
from judge.classroom.similarity.graded import compare_graded, possible_owners
from judge.classroom.similarity.parallel import read_in_parallel
from judge.classroom.similarity.starter import read_starter, remembered_starter
from judge.classroom.sites.site import Warn
from judge.classroom.students.ownership import Ownership
from judge.decoding import as_utf8, codec_named, is_text
from judge.discovery.file_names import ProblemNames
from judge.discovery.programs import resemblance
from judge.errors import UsageError
from judge.formats.workspace import Workspace
from judge.languages import Toolchains
from judge.similarity.comparison import Comparison, Submission
from judge.similarity.fingerprint import MAX_FILE_KB
from judge.similarity.reading import LANGUAGES, family_to_compare


class SimilarOptions(Struct, frozen=True, kw_only=True):
    starter: Path | None = None
    roster: str | None = None
    groups: str | None = None
    encoding: str | None = None
    problems: tuple[str, ...] = ()
    """Names that files or folders may be called after. Without any, those of the course."""


def compare_source(source: Path, options: SimilarOptions, warn: Warn) -> Comparison:
    """`source` is what `grade` takes, or the folder that it wrote."""
    if (source / GRADEBOOK_FILE).is_file():
        if options != SimilarOptions(starter=options.starter):
            raise UsageError(
                f"{source} is graded, so its students and problems are settled. "
                "Leave out --roster, --groups, --encoding and --problem."
            )
        starter_path = remembered_starter(source, options.starter)
        return compare_graded(load_gradebook(source), starter_path, read_in_parallel)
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
        nowhere = Path(os.devnull)  # nothing is written, so no table can be in the way
        found = class_list(source, items, clues, given, nowhere, warn)
        ownership, flagged = (
            found.ownership,
            (n for n in found.sorting.notes if n.fate == "flagged"),
        )
        remarks += (f"{note.path} is left out: {note.reason}" for note in flagged)
        remarks += possible_owners(ownership.students.values())
        submissions = list(_submissions(ownership, clues, remarks))
    return Comparison(submissions, starter, remarks, read_in_parallel)


def _submissions(ownership: Ownership, clues: Clues, remarks: list[str]) -> Iterator[Submission]:
    read: dict[HandIn, list[tuple[str, bytes]]] = {}
    for key, hand_ins in ownership.hand_ins.items():
        for hand_in in hand_ins:
            if hand_in not in read:
                read[hand_in] = _sources(hand_in, key, clues, remarks)
        if hand_ins:
            files = tuple(file for hand_in in hand_ins for file in read[hand_in])
            problems = {name: _problems_of(name, clues) for name, _ in files}
            yield Submission(key, ownership.students[key].team or hand_ins[0], files, problems)


def _problems_of(name: str, clues: Clues) -> Sequence[str]:
    """The problem that a file is named after, or else the only one that there is."""
    if problem := clues.names.problem_of(name):
        return [problem]
    return clues.names.problems if len(clues.names.problems) == 1 else ()


def _sources(
    hand_in: HandIn, student: str, clues: Clues, remarks: list[str]
) -> list[tuple[str, bytes]]:
    files = []
    with ExitStack() as stack:
        uploads = open_uploads(hand_in, stack)
        troubles = list(uploads.unreadable)
        # With no problem to go by, no upload is taken to replace an earlier one.
        unnamed = replace(clues, names=ProblemNames(()))
        for name, item in current_files(uploads.files, "", unnamed).items():
            is_source, is_small = bool(family_to_compare(name)), item.size <= MAX_FILE_KB << 10
            try:
                if is_source and not is_small:
                    raise Unreadable(f"is over {MAX_FILE_KB} KiB")
                if is_source:
                    files.append((name, item.read()))
                elif clues.is_source(name):
                    raise Unreadable(f"is not in {LANGUAGES}")
                elif is_small and posixpath.splitext(name)[1].lower() in ("", ".txt"):
                    files += _if_recognised(name, item.read())
            except Unreadable as why:
                troubles.append((item, str(why)))
    remarks += (f"{item.name} of {student} is left out: it {why}" for item, why in troubles)
    if not files and not troubles:
        remarks.append(f"{student} is left out: no file of theirs is in {LANGUAGES}")
    return files


def _if_recognised(name: str, content: bytes) -> list[tuple[str, bytes]]:
    """A program that was saved as text, under the name that it should have had."""
    found = is_text(content) and resemblance(as_utf8(content))
    return [(posixpath.splitext(name)[0] + found[1], content)] if found else []
