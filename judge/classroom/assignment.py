"""Read and write `assignment.yaml`, which keeps the arguments of `grade` for the next run."""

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
    """The arguments of `judge grade`, and the settings that hold for this assignment alone."""

    version: Version = 1
    folder: Text = "."
    """The folder in which the command was run. `judge.yaml` is looked for from there."""
    settings: Text | None = None
    """The `judge.yaml` that the last run found there."""
    source: Text = ""
    problems: tuple[Text, ...] = ()
    roster: Text | None = None
    groups: Text | None = None
    teams: Switch | None = None
    column: Text | None = None
    encoding: Text | None = None
    """The encoding of the tables and file names that are not Unicode."""
    due: Text | None = None
    time_zone: Text | None = None
    show_secret: Switch = False
    explain: Amount | None = None
    """The seconds that each run may spend on finding suspect lines."""
    show_suspects: Switch = False
    weights: dict[str, Amount] = field(default_factory=dict)
    late_penalty: Percentage | None = None
    days_late: Days | None = None
    """The number of days late to assume if the course site marks work as late but gives no time."""
    leniency: LeniencySetting = None
    starter: Text | None = None
    """The path of the code that the class was given, which does not count as copied."""

    def home(self, out: Path) -> Path:
        """Return `folder` as an absolute path. The other paths are relative to it."""
        return Path(os.path.normpath(out.resolve() / os.path.expanduser(self.folder)))

    def path(self, out: Path, text: str) -> Path:
        """Return one of the stored paths, relative to the working folder if it lies in there."""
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
    """Return what the command line has `given`, with all else as it was in the last run."""
    if given.encoding:
        codec_named(given.encoding)
    home = Path.cwd()
    if old and not Workspace.find(home) and Workspace.find(old.home(out)):
        home = old.home(out)  # Otherwise the course's judge.yaml would no longer be found.
    new = replace(
        given,
        folder=os.path.relpath(home, out.resolve()),
        source=_path_to_store(given.source, home),
        problems=tuple(_path_to_store(problem, home) for problem in given.problems),
        roster=given.roster and _path_to_store(given.roster, home),
        groups=given.groups and _path_to_store(given.groups, home),
    )
    if old:
        new = _with_old_values(new, _moved_to(home, old, out))
    if given.encoding == "":  # `--encoding=` goes back to guessing
        new = replace(new, encoding=None)
    if not new.due:
        return new
    time, zone = split_zone(new.due)
    return replace(new, due=time, time_zone=zone or new.time_zone or local_zone_name())


def _path_to_store(text: str, home: Path) -> str:
    """Return the path relative to `home` if it lies in there, so that a course can be moved."""
    whole = Path(os.path.abspath(text))
    if not whole.exists() or (home == Path.cwd() and not os.path.isabs(text)):
        return text
    return str(whole.relative_to(home) if whole.is_relative_to(home) else whole)


def _moved_to(home: Path, old: Assignment, out: Path) -> Assignment:
    """Return `old`, with the paths that the next run inherits made relative to `home`."""
    if old.home(out) == home:
        return old

    def moved(text: str | None) -> str | None:
        return _path_to_store(str(old.path(out, text)), home) if text else text

    return replace(
        old, roster=moved(old.roster), groups=moved(old.groups), starter=moved(old.starter)
    )


def _with_old_values(new: Assignment, old: Assignment) -> Assignment:
    """Fill in what the command line has left out, and what only the file can state."""
    return replace(
        new,
        roster=new.roster or old.roster,
        groups=new.groups or old.groups,
        column=new.column or old.column,
        encoding=old.encoding if new.encoding is None else new.encoding,
        due=new.due or old.due,
        explain=old.explain if new.explain is None else new.explain,
        time_zone=old.time_zone,
        teams=None if new.groups else old.teams,
        weights=old.weights,
        late_penalty=old.late_penalty,
        days_late=old.days_late,
        leniency=old.leniency,
        settings=old.settings,
        starter=old.starter,
    )


def save_assignment(out: Path, assignment: Assignment) -> None:
    """Write the file and its backup. The caller must hold the `writing` lock."""
    if text := _assignment_text(out, assignment):
        write_whole(out / ASSIGNMENT_FILE, text.encode())
    back_up(out / ASSIGNMENT_FILE)


def _assignment_text(out: Path, assignment: Assignment) -> str | None:
    """Return the file's new text with a person's comments and order kept, or None if unchanged."""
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
    """Return `key: value` as one line of YAML."""
    plain = list(value) if isinstance(value, tuple) else value
    line = yaml.safe_dump([plain], default_flow_style=True, allow_unicode=True, width=1 << 20)
    return f"{key}: {line.strip()[1:-1]}"
