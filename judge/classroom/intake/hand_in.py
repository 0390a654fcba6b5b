"""The records that hold a download's files once they are sorted by who handed them in."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct, field

from judge.classroom.gradebook.records import FileNote
from judge.classroom.intake.archive import ARCHIVES, Item
from judge.classroom.intake.folder_names import FolderName
from judge.discovery.file_names import ProblemNames
from judge.formats.workspace import Workspace
from judge.hashing import key_of
from judge.languages import Toolchains

_TEAM_WORDS = ("team", "group", "grup", "equip", "équip", "pair", "project", "lab", "组")


class HandIn(Struct, eq=False):
    """All that one student or team handed in, under the key and name that the source gives."""

    key: str
    name: str = ""
    items: list[Item] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    """These are other IDs, such as an email address, that may find the student on a roster."""
    team: str = ""
    folder_name: FolderName | None = None
    """The parts of the key, if the key is the name of a folder or file that a person chose."""
    possible_students: tuple[str, ...] = ()
    """The names inside the hand-in's folder, if they may be those of several students."""
    feedback_name: str = ""
    """The file name that the site expects for this hand-in in a zip of feedback."""


class Clues(Struct, frozen=True):
    """The facts that help to tell a student's name from the rest of a file's name."""

    names: ProblemNames
    is_source: Callable[[str], bool]
    is_on_roster: Callable[[str], bool] = lambda _: False

    @classmethod
    def of(cls, problems: Sequence[str], workspace: Workspace, toolchains: Toolchains) -> "Clues":
        """Return the clues for these problems, with no roster yet."""
        names = ProblemNames(problems, workspace.settings.grading.files)
        return cls(names, lambda name: bool(toolchains.language_of(name)))

    def is_source_or_archive(self, name: str) -> bool:
        return self.is_source(name) or name.lower().endswith(ARCHIVES)


class Sorting(Struct):
    """The result of sorting a download: its hand-ins, and notes on the files that are in none."""

    layout: str
    """The site's name, or a phrase such as `a folder per problem`."""
    hand_ins: dict[object, HandIn] = field(default_factory=dict)
    notes: list[FileNote] = field(default_factory=list)
    guess: str = ""
    """A warning that says what was assumed about a folder, if no roster confirms it."""

    @property
    def has_times(self) -> bool:
        return any(item.submitted_at for one in self.hand_ins.values() for item in one.items)

    def of(self, key: str, name: str = "", *, identity: object = None) -> HandIn:
        """Return the hand-in with this key, and add it if it is new.

        If several hand-ins can have the same key, `identity` tells them apart.
        """
        return self.hand_ins.setdefault(identity or key, HandIn(key, name))

    def ignore(self, item: Item, reason: str, student: str | None = None) -> None:
        self.notes.append(FileNote(item.path, "ignored", str(reason), student))

    def stray(self, item: Item, reason: str | None = None) -> None:
        """Note a file that has no known student. It is flagged, unless it is skipped anyway."""
        if item.skip:
            self.ignore(item, item.skip)
        else:
            reason = reason or f"not named as {self.layout} names files, so its student is unknown"
            self.notes.append(FileNote(item.path, "flagged", reason))


def sounds_like_a_team(name: str) -> bool:
    parts = name.lower().replace(" ", "_").split("_")
    return any(part.startswith(_TEAM_WORDS) and len(part) < 9 for part in parts)


def uploads_digest(hand_ins: Iterable[HandIn]) -> str:
    """Return a digest of the files' names and sizes.

    Decisions that judge 0.2 stored refer to this digest, so its formula must not change.
    """
    items = [item for hand_in in hand_ins for item in hand_in.items if not item.skip]
    return key_of(uploads=sorted((item.name, item.size) for item in items)) if items else ""
