"""Read the starter: the code that a teacher gave to everyone, which does not count as copied."""

from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.assignment import read_assignment, save_assignment
from judge.classroom.intake.archive import Item, Unreadable, unpack
from judge.classroom.out_folder import writing
from judge.errors import UsageError
from judge.languages.sources import read_folder, read_source
from judge.model.program import Files
from judge.similarity.files import LANGUAGES, family_to_compare


class Starter(Struct, frozen=True):
    path: Path | None
    files: Files


def starter_of_class(out: Path, given: Path | None) -> Starter:
    """Read the `given` starter of a graded class and save its path, or else read the saved one."""
    assignment = read_assignment(out)
    path = given
    if not path and assignment and assignment.starter:
        path = assignment.path(out, assignment.starter)
    files = read_starter(path)  # first, so that a path that is refused is not saved
    if path and assignment:
        whole, home = path.resolve(), assignment.home(out)
        text = str(whole.relative_to(home) if whole.is_relative_to(home) else whole)
        if text != assignment.starter:
            with writing(out):
                save_assignment(out, replace(assignment, starter=text))
    return Starter(path, files)


def remembered_starter(out: Path, given: Path | None) -> Path | None:
    """Check and save the starter as `starter_of_class` does, and return its path."""
    return starter_of_class(out, given).path


def read_starter(path: Path | None) -> Files:
    """Return the files of a source file, a folder or a zip. Refuse it if none can be compared."""
    if path is None:
        return ()
    if path.is_dir():
        files = read_folder(path, True)
    elif path.suffix.lower() == ".zip":
        files = _unzipped(path)
    else:
        files = read_source(path).files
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
