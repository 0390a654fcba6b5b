"""Read a program's file or folder into a `Source`, and pair that with a language as a `Program`."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.hashing import files_digest, key_of
from judge.languages.file_trees import is_clutter, without_txt
from judge.model.program import MIB, Files, Language, Program, Source

MAX_SOURCE_MB = 16
MAX_SOURCE_FILES = 500
HEADERS = (".h", ".hpp", ".hh", ".hxx")
_PYTHON_ENTRIES = ("main.py", "__main__.py")


class UnknownLanguageError(UsageError):
    """judge cannot tell how to run a file or a folder."""


def read_source(
    path: Path,
    extensions: tuple[str, ...] = (".py",),
    *,
    follow_links: bool = False,
    main_name: str = "",
) -> Source:
    """Read one file, or a folder that is one program as in an ICPC package.

    A student's folder may hold several programs, so `judge.discovery` reads that instead.
    If the folder has a file called `main_name`, at any depth, that is its main file.
    """
    with _reading(path):
        if path.is_dir():
            files = read_folder(path, follow_links)
            named = [name for name, _ in files if name.rpartition("/")[2] == main_name]
            entry = min(named, key=len) if named else _entry(path, extensions, follow_links)
            return Source(str(path), files, entry, is_folder=True)
        name = without_txt(path.name)  # a compiler goes by the extension
        return Source(str(path), ((name, _read(path, MAX_SOURCE_MB * MIB)),), name)


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Turn an error in reading `path` into a message for the user."""
    try:
        yield
    except FileNotFoundError:
        siblings = sorted(os.listdir(path.parent)) if path.parent.is_dir() else []
        advice = suggestion(path.name, siblings) if siblings else "Check the path."
        raise UsageError(f"{path}: no such file. {advice}") from None
    except OSError as error:
        raise UsageError(f"{error.filename or path}: cannot read it: {error.strerror}.") from None


def _entry(folder: Path, extensions: tuple[str, ...], follow_links: bool) -> str:
    """Return the file with which a folder's program starts.

    That is `main.py`, or else a source for a compiler, or else the only Python file, or else
    a Java source in a subfolder, as in a Maven project.
    """
    names = [
        path.name
        for path in sorted(folder.iterdir())
        if path.is_file() and (follow_links or not path.is_symlink())
    ]
    sources = [name for name in names if name.endswith(extensions) and not name.startswith(".")]
    compiled = [name for name in sources if not name.endswith(".py")]
    for name in _PYTHON_ENTRIES:
        if name in names:
            return name
    if compiled:
        return max(compiled, key=lambda name: name.lower().startswith("main."))
    if len(sources) == 1:
        return sources[0]
    if not sources and ".java" in extensions:
        inner = [name for name, _ in read_folder(folder, follow_links) if name.endswith(".java")]
        if inner:
            return min(inner, key=lambda name: ("src/test/" in name, "/Main." not in name))
    raise UnknownLanguageError(
        f"{folder}: a folder runs its main.py, and this one has none. "
        "Add it, or name the solution's file instead."
    )


def read_folder(folder: Path, follow_links: bool = False) -> Files:
    """Read the folder's files. `follow_links` is for a setter's programs, which share files."""
    files, room = [], MAX_SOURCE_MB * MIB
    with _reading(folder):
        for path in _walk(folder, follow_links):
            content = _read(path, room)
            room -= len(content)
            files.append((path.relative_to(folder).as_posix(), content))
            if len(files) > MAX_SOURCE_FILES:
                raise UsageError(
                    f"{folder}: more than {MAX_SOURCE_FILES} files. Keep only the solution in it."
                )
    return tuple(files)


def _walk(folder: Path, follow_links: bool) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        # A link could lead to an answer file, which would then be copied into the sandbox.
        if (path.is_symlink() and not follow_links) or is_clutter(path.name):
            continue
        if path.is_file():
            yield path
        elif not path.is_symlink() and path.is_dir() and not (folder / "pyvenv.cfg").exists():
            yield from _walk(path, follow_links)


def _read(path: Path, room: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(room + 1)
    if len(content) > room:
        raise UsageError(
            f"{path}: a submission may hold {MAX_SOURCE_MB} MiB at most. Keep only source code."
        )
    return content


def with_constants(source: Source, constants: Sequence[tuple[str, str]]) -> Source:
    """Replace each `{{name}}` in a package's own program by the constant's value."""
    files = source.files
    for name, value in constants:
        files = tuple(
            (path, text.replace(b"{{%s}}" % name.encode(), value.encode())) for path, text in files
        )
    return replace(source, files=files)


def make_program(source: Source, language: Language) -> Program:
    # Earlier releases have stored digests, which must not change for a program without a harness.
    junit = source.junit and (source.junit.digest, source.junit.may_leave_out)
    wrappers = {"harness": source.harness, "driver": source.compiled_driver, "junit": junit}
    digest = key_of(
        language=language.name,
        version=language.version,
        flags=language.run[1:],  # the interpreter's own path must not change the digest
        entry=source.entry,
        units=source.units,
        main=source.main,
        is_folder=source.is_folder,
        files=files_digest(source.files),
        **{name: wrapper for name, wrapper in wrappers.items() if wrapper},
    )
    return Program(source, language, digest)


def with_file(program: Program, name: str, content: bytes) -> Program:
    """Return the program with new content in one of its files."""
    files = tuple((own, content if own == name else old) for own, old in program.source.files)
    return make_program(replace(program.source, files=files), program.language)
