"""A source's files, sorted by who handed them in."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct, field

from judge.classroom.gradebook.records import FileNote
from judge.classroom.intake.archive import Item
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
    """Other ways to find the student on a roster."""
    team: str = ""
    folder_name: FolderName | None = None
    """What its key says, if that is the name of a plain folder or file."""
    possible_students: tuple[str, ...] = ()
    """The names within a plain folder, if they may be those of several students."""
    feedback_name: str = ""
    """Under which the site takes feedback on it, in a zip."""


class Clues(Struct, frozen=True):
    """What helps to tell a student's name from the rest of a file's."""

    names: ProblemNames
    is_source: Callable[[str], bool]
    is_on_roster: Callable[[str], bool] = lambda _: False

    @classmethod
    def of(cls, problems: Sequence[str], workspace: Workspace, toolchains: Toolchains) -> "Clues":
        """Before any roster is known."""
        names = ProblemNames(problems, workspace.settings.grading.files)
        return cls(names, lambda name: bool(toolchains.language_of(name)))


class Sorting(Struct):
    layout: str
    hand_ins: dict[object, HandIn] = field(default_factory=dict)
    notes: list[FileNote] = field(default_factory=list)
    guess: str = ""
    """What was assumed of a folder, where no roster confirms it."""

    @property
    def has_times(self) -> bool:
        return any(item.submitted_at for one in self.hand_ins.values() for item in one.items)

    def of(self, key: str, name: str = "", *, identity: object = None) -> HandIn:
        return self.hand_ins.setdefault(identity or key, HandIn(key, name))

    def ignore(self, item: Item, reason: str, student: str | None = None) -> None:
        self.notes.append(FileNote(item.path, "ignored", reason, student))

    def stray(self, item: Item, reason: str | None = None) -> None:
        if item.skip:
            self.ignore(item, item.skip)
        else:
            reason = reason or f"not named as {self.layout} names files, so its student is unknown"
            self.notes.append(FileNote(item.path, "flagged", reason))


def sounds_like_a_team(name: str) -> bool:
    parts = name.lower().replace(" ", "_").split("_")
    return any(part.startswith(_TEAM_WORDS) and len(part) < 9 for part in parts)


def uploads_digest(hand_ins: Iterable[HandIn]) -> str:
    """Of names and sizes. Decisions from judge 0.2 rest on it, so it must stay as it is."""
    items = [item for hand_in in hand_ins for item in hand_in.items if not item.skip]
    return key_of(uploads=sorted((item.name, item.size) for item in items)) if items else ""
