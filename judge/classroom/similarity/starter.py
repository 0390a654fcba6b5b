"""The code that a teacher gave to everyone."""

from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.assignment import read_assignment, save_assignment
from judge.classroom.intake.archive import Item, Unreadable, unpack
from judge.classroom.out_folder import writing
from judge.errors import UsageError
from judge.languages.sources import read_folder, read_source
from judge.model.program import Files
from judge.similarity.reading import LANGUAGES, family_to_compare


def remembered_starter(out: Path, given: Path | None) -> Path | None:
    """For a graded class: the one that is given, which is noted for next time, or else the last."""
    assignment = read_assignment(out)
    if not given and assignment and assignment.starter:
        given = assignment.path(out, assignment.starter)
    read_starter(given)
    if given and assignment:
        whole, home = given.resolve(), assignment.home(out)
        text = str(whole.relative_to(home) if whole.is_relative_to(home) else whole)
        if text != assignment.starter:
            with writing(out):
                save_assignment(out, replace(assignment, starter=text))
    return given


def read_starter(path: Path | None) -> Files:
    if path is None:
        return ()
    if path.is_dir():
        files = read_folder(path, True)
    else:
        files = _unzipped(path) if path.suffix.lower() == ".zip" else read_source(path).files
    if not any(family_to_compare(name) for name, _ in files):
        raise UsageError(
            f"{path} holds no {LANGUAGES} source. Give --starter the file that students "
            "started from, or a folder or zip of such files."
        )
    return files


def _unzipped(path: Path) -> Files:
    ((name, content),) = read_source(path).files
    with ExitStack() as stack:
        try:
            items = unpack(Item(name, name, len(content), lambda: content), stack)
            sources = (item for item in items if not item.skip and family_to_compare(item.name))
            return tuple((item.name, item.read()) for item in sources)
        except Unreadable as why:
            raise UsageError(f"{path} {why}. Unpack it, and give --starter the folder.") from None
