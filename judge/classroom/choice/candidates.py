"""Every program that a hand-in could hold for a problem."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack

from msgspec import Struct

from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.intake.uploads import (
    Folder,
    Uploads,
    called,
    current_files,
    load_folder,
    open_uploads,
)
from judge.errors import JudgeError, UsageError
from judge.languages import Toolchains
from judge.languages.assembly import Assembly, assemble
from judge.languages.reading import Reading
from judge.model.program import Language
from judge.sandbox import Runner


class Candidates(Struct, frozen=True):
    uploads: Uploads
    folder: Folder
    assembly: Assembly
    digest: str
    """Of the folder."""
    chosen: list[Item]
    """The files that a person has named."""
    chosen_variation: str
    error: str | None

    def item(self, reading: Reading) -> Item:
        return self.folder.items[reading.entry]

    def label(self, reading: Reading) -> str:
        item = self.item(reading)
        namesakes = (other for other in self.uploads.files if other.name == item.name)
        shown = item.path if any(other.path != item.path for other in namesakes) else item.name
        return f"{shown} {reading.variation}".strip()


def find_candidates(
    hand_in: HandIn,
    chosen_files: Mapping[str, str],
    clues: Clues,
    toolchains: Toolchains,
    runner_for: Callable[[Language], Runner] | None,
) -> dict[str, Candidates]:
    """For each problem. The hand-in's zips are closed again, so its items cannot be read later."""
    with ExitStack() as stack:
        uploads = open_uploads(hand_in, stack)
        return dict(_by_problem(uploads, chosen_files, clues, toolchains, runner_for))


def _by_problem(
    uploads: Uploads,
    chosen_files: Mapping[str, str],
    clues: Clues,
    toolchains: Toolchains,
    runner_for: Callable[[Language], Runner] | None,
) -> Iterator[tuple[str, Candidates]]:
    known: list[Candidates] = []
    for problem in clues.names.problems:
        name = chosen_files.get(problem)
        chosen, variation = called(uploads.files, name) if name else ([], "")
        items = current_files(uploads.files, problem, clues, chosen)
        if same := next((other for other in known if other.folder.items == items), None):
            folder, assembly, digest, error = same.folder, same.assembly, same.digest, same.error
        else:
            folder, error = load_folder(items, clues), None
            try:
                assembly = assemble(folder.contents, toolchains, runner_for)
            except (JudgeError, UsageError, OSError) as trouble:  # such as a missing compiler
                assembly, error = assemble(folder.contents, toolchains, None), str(trouble)
            digest = _digest(folder)
        known.append(Candidates(uploads, folder, assembly, digest, chosen, variation, error))
        yield problem, known[-1]


def _digest(folder: Folder) -> str:
    state = hashlib.sha256()
    for name, content in folder.contents.items():
        state.update(repr((name, len(content))).encode())
        state.update(content)
    return state.hexdigest()[:16]
