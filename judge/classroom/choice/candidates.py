"""Open a hand-in, and list every program that it could hold for each problem."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.flags import Fact, Flag, FlagKind
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.intake.upload_times import with_first_times
from judge.classroom.intake.uploads import (
    Folder,
    Uploads,
    called,
    current_files,
    load_folder,
    open_uploads,
)
from judge.discovery.candidate import Candidate
from judge.discovery.programs import Discovery, discover
from judge.engine.tasks.toolchain import Discover
from judge.errors import JudgeError, UsageError
from judge.execution.worker import Worker
from judge.hashing import files_digest


class FlaggedFiles(Struct, frozen=True):
    """A flag, with the files that a person must see to settle it."""

    flag: Flag
    files: tuple[Item, ...]


def flagged(kind: FlagKind, /, *files: Item, message: str = "", **facts: Fact) -> FlaggedFiles:
    return FlaggedFiles(Flag.of(kind, message=message, **facts), files)


class Candidates(Struct, frozen=True):
    """The files and the candidate programs of one hand-in, for one problem."""

    uploads: Uploads
    folder: Folder
    discovery: Discovery
    folder_digest: str
    chosen: list[Item]
    """A person has named these files."""
    chosen_variation: str
    """This is the rest of the chosen label after the file's name, such as `with b.c`."""

    def item(self, candidate: Candidate) -> Item:
        return self.folder.items[candidate.entry]

    def label(self, candidate: Candidate) -> str:
        """Return the name that a person sees, and would write to choose the candidate."""
        item = self.item(candidate)
        namesakes = (other for other in self.uploads.files if other.name == item.name)
        shown = item.path if any(other.path != item.path for other in namesakes) else item.name
        return f"{shown} {candidate.variation}".strip()

    def flag(
        self,
        candidate: Candidate,
        kind: FlagKind,
        /,
        *parts: Flag,
        message: str = "",
        **facts: Fact,
    ) -> FlaggedFiles:
        """Return a flag about the candidate, whose label becomes the fact `file`."""
        flag = Flag.of(kind, *parts, message=message, file=self.label(candidate), **facts)
        return FlaggedFiles(flag, (self.item(candidate),))


class DiscoverHandIn(Discover, frozen=True):
    """A task that finds a hand-in's programs. If the compiler fails, it does so without one."""

    def run(self, worker: Worker) -> Discovery:
        try:
            return super().run(worker)
        except (JudgeError, UsageError, OSError) as trouble:
            return replace(discover(self.files, self.toolchains, None), error=str(trouble))


class Opened(Struct, frozen=True):
    """A hand-in in memory. Its zips are closed again, so its items cannot be read any more."""

    uploads: Uploads
    folders: list[Folder]
    """Each folder is listed once, however many problems it serves."""
    problems: dict[str, tuple[int, list[Item], str]]
    """Each value is (index in `folders`, chosen files, chosen variation)."""

    def candidates(self, discoveries: Sequence[Discovery]) -> dict[str, Candidates]:
        """Return the candidates by problem. There is one discovery for each of `folders`."""
        digests = [files_digest(folder.contents.items()) for folder in self.folders]
        return {
            problem: Candidates(
                self.uploads, self.folders[i], discoveries[i], digests[i], chosen, variation
            )
            for problem, (i, chosen, variation) in self.problems.items()
        }


def open_hand_in(hand_in: HandIn, chosen_files: Mapping[str, str], clues: Clues) -> Opened:
    with ExitStack() as stack:
        uploads = _dated(open_uploads(hand_in, stack), clues)
        selections, problems = [], {}
        for problem in clues.names.problems:
            name = chosen_files.get(problem)
            chosen, variation = called(uploads.files, name) if name else ([], "")
            items = current_files(uploads.files, problem, clues, chosen)
            if items not in selections:
                selections.append(items)
            problems[problem] = selections.index(items), chosen, variation
        return Opened(uploads, [load_folder(items, clues) for items in selections], problems)


def _dated(uploads: Uploads, clues: Clues) -> Uploads:
    """Give each file the time at which its present content was first uploaded."""
    unreadable = with_first_times([item for item, _ in uploads.unreadable], clues.names)
    reasons = [why for _, why in uploads.unreadable]
    return replace(
        uploads,
        files=with_first_times(uploads.files, clues.names),
        unreadable=list(zip(unreadable, reasons, strict=True)),
    )
