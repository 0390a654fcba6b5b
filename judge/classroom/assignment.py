"""`assignment.yaml`: what a run was given, kept in `--out` so that the next can be the same."""

import os
from pathlib import Path
from typing import Annotated, Any

import yaml
from msgspec import Meta, Struct, field, to_builtins
from msgspec.structs import replace

from judge.classroom.gradebook.lateness import Deadline, local_zone_name, read_deadline, split_zone
from judge.classroom.out_folder import back_up, backup_of, write_whole
from judge.decoding import codec_named
from judge.errors import UsageError
from judge.formats.settings import Amount, LeniencySetting, Percentage, Version
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.line_ends import clean
from judge.model.program import Text

ASSIGNMENT_FILE = "assignment.yaml"
_HEAD = """\
# What `judge grade` was given. `judge regrade` repeats it, with whatever you change here.
# Paths count from `folder`, and that from this file. You may add, for this assignment alone:
#   weights: {frog: 2}
#   late_penalty: 10
#   leniency: {exit-status: accept}
"""
Days = Annotated[int, Meta(ge=0, le=366, description="a whole number of days, from 0 to 366")]
Switch = Annotated[bool, Meta(description="true or false")]


class Assignment(Struct, frozen=True, kw_only=True, omit_defaults=True):
    version: Version = 1
    folder: Text = "."
    """Where the command was run, and so where `judge.yaml` is looked for."""
    settings: Text | None = None
    """The `judge.yaml` that the last run found there."""
    source: Text = ""
    problems: tuple[Text, ...] = ()
    roster: Text | None = None
    groups: Text | None = None
    teams: Switch | None = None
    column: Text | None = None
    encoding: Text | None = None
    """Of the tables and file names that are not Unicode."""
    due: Text | None = None
    time_zone: Text | None = None
    show_secret: Switch = False
    explain: Amount | None = None
    """Seconds for finding suspect lines, in each run."""
    show_suspects: Switch = False
    weights: dict[str, Amount] = field(default_factory=dict)
    late_penalty: Percentage | None = None
    days_late: Days | None = None
    """How late work counts where the site says only that it is late."""
    leniency: LeniencySetting = None
    starter: Text | None = None
    """Code that the class was given, which does not count as copied."""

    def home(self, out: Path) -> Path:
        return Path(os.path.normpath(out.resolve() / os.path.expanduser(self.folder)))

    def path(self, out: Path, text: str) -> Path:
        """As short as it can be from the working folder, for messages."""
        whole = self.home(out) / os.path.expanduser(text)
        return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole

    @property
    def deadline(self) -> Deadline | None:
        if not self.due:
            return None
        time, zone = split_zone(self.due)
        return read_deadline(time, zone or self.time_zone or local_zone_name())


def read_assignment(out: Path) -> Assignment | None:
    path = out / ASSIGNMENT_FILE
    assignment = YamlFile(path).read(Assignment) if path.exists() else None
    if not (assignment and assignment.source) and backup_of(path).exists():
        raise UsageError(
            f"{path} is missing or has no source, and it says how this class was graded. Copy "
            f"{backup_of(path)} in its place. Delete that backup only to start with new arguments."
        )
    if not assignment:
        return None
    try:
        assignment.deadline  # noqa: B018 (it raises)
        if assignment.encoding:
            codec_named(assignment.encoding)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    return assignment


def updated(old: Assignment | None, given: Assignment, out: Path) -> Assignment:
    """What a command line gives, from the working folder, with the rest as it was last time."""
    if given.encoding:
        codec_named(given.encoding)
    home = Path.cwd()
    if old and not Workspace.find(home) and Workspace.find(old.home(out)):
        home = old.home(out)  # or its judge.yaml, with the late penalty, would be lost

    def kept(text: str) -> str:
        """From `home` where it lies in there, so that a course can be moved or copied."""
        whole = Path(os.path.abspath(text))
        if not whole.exists() or (home == Path.cwd() and not os.path.isabs(text)):
            return text
        return str(whole.relative_to(home) if whole.is_relative_to(home) else whole)

    new = replace(
        given,
        folder=os.path.relpath(home, out.resolve()),
        source=kept(given.source),
        problems=tuple(map(kept, given.problems)),
        roster=given.roster and kept(given.roster),
        groups=given.groups and kept(given.groups),
        encoding=given.encoding or None,
    )
    if old:
        roster, groups, starter = (
            text if not text or old.home(out) == home else kept(str(old.path(out, text)))
            for text in (old.roster, old.groups, old.starter)
        )
        new = replace(
            new,
            roster=new.roster or roster,
            groups=new.groups or groups,
            column=new.column or old.column,
            encoding=old.encoding if given.encoding is None else new.encoding,
            due=new.due or old.due,
            explain=old.explain if new.explain is None else new.explain,
            time_zone=old.time_zone,
            teams=None if given.groups else old.teams,
            weights=old.weights,
            late_penalty=old.late_penalty,
            days_late=old.days_late,
            leniency=old.leniency,
            settings=old.settings,
            starter=starter,
        )
    if not new.due:
        return new
    time, zone = split_zone(new.due)
    return replace(new, due=time, time_zone=zone or new.time_zone or local_zone_name())


def save_assignment(out: Path, assignment: Assignment) -> None:
    """Call it while `writing`."""
    if text := _assignment_text(out, assignment):
        write_whole(out / ASSIGNMENT_FILE, text.encode())
    back_up(out / ASSIGNMENT_FILE)


def _assignment_text(out: Path, assignment: Assignment) -> str | None:
    """The file as it should be, with a person's comments and order kept; None if it is so."""
    path, values = out / ASSIGNMENT_FILE, {"version": 1, **to_builtins(assignment)}
    file = YamlFile(path)
    if not isinstance(file.root, yaml.MappingNode) or file.root.flow_style:
        return _HEAD + "".join(_entry(key, value) + "\n" for key, value in values.items())
    old = {"version": 1, **to_builtins(file.read(Assignment))}
    if old == values:
        return None
    text = clean(path.read_bytes()).decode()
    for key, node in reversed(file.root.value):
        value = values.pop(key.value, None)
        if value != old.get(key.value):
            while isinstance(node, yaml.SequenceNode) and not node.flow_style:
                node = node.value[-1]  # noqa: PLW2901 (a block ends only where the next key starts)
            entry = "" if value is None else _entry(key.value, value)
            text = text[: key.start_mark.index] + entry + text[node.end_mark.index :]
    return text.rstrip("\n") + "\n" + "".join(_entry(*pair) + "\n" for pair in values.items())


def _entry(key: str, value: Any) -> str:
    plain = list(value) if isinstance(value, tuple) else value
    line = yaml.safe_dump([plain], default_flow_style=True, allow_unicode=True, width=1 << 20)
    return f"{key}: {line.strip()[1:-1]}"
