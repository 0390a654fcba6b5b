"""Find the cases in a problem's folder, and read their input and answer files."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, BinaryIO, cast

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.formats.globs import is_covered
from judge.hashing import digest
from judge.line_ends import clean, clean_chunks
from judge.model.problem import Answer, Case, CaseFile
from judge.text import natural_key

SAMPLE, SECRET = "sample", "secret"
MANIFEST_FILE = "manifest.json"
COUNTEREXAMPLES = "counterexamples"
"""The folder in which `stress` and `verify` save inputs, unless they are told another."""
GIVEN_FOLDER, EXPECTED_FOLDER = CASE_FOLDERS = (".files", ".outputs")
"""The endings of the folders that belong to the case of the same name."""
NO_ANSWER = Path(os.devnull)
WRITTEN_CASES = "cases"
"""The folder of the cache that holds the texts of the cases that are written in `problem.yaml`."""
_FOLDERS_OF_TOOLS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
_SAVED_NAMES = ("counterexample.", "unanswered.", "mutant-")
_BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_CHUNK_BYTES = 1 << 18
_CONTROL_BYTES = bytes(set(range(32)).difference(b"\t\n\v\f\r\x1a\x1b"))
_CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini", *_FOLDERS_OF_TOOLS)


def data_folder(problem_folder: Path) -> Path:
    data = problem_folder / "data"
    return data if data.is_dir() else problem_folder


def is_hidden(name: str) -> bool:
    """True if a file or folder of this name belongs to a system or a tool."""
    return name.startswith(".") or name.endswith(".dSYM") or name in _FOLDERS_OF_TOOLS


def is_saved_counterexample(name: str) -> bool:
    """True if `stress` or `verify` saved the file with this path from the problem's folder.

    Its answer may come from a wrong program, so it is no case until a person moves it.
    """
    parts = name.split("/")
    return len(parts) >= 3 and parts[0] == COUNTEREXAMPLES and parts[2].startswith(_SAVED_NAMES)


def is_compiled(path: Path) -> bool:
    """True if the file is a compiled program, as `a.out` often is."""
    try:
        with open(path, "rb", buffering=0) as file:
            head = file.read(64)
    except OSError:  # the code that needs the file reports the error
        return False
    return head.startswith(_BINARY_STARTS) or (head.startswith(b"MZ") and b"\0" in head)


def problem_cases(folder: Path, unused: Sequence[str], *, complete: bool = True) -> list[Case]:
    """Return the cases of a problem's folder, except those that match an `unused` pattern."""
    data = data_folder(folder)
    start = "" if data == folder else f"{data.name}/"

    def is_left_out(name: str) -> bool:
        return is_saved_counterexample(start + name) or is_covered(start + name, unused)

    return find_cases(data, complete=complete, is_left_out=is_left_out)


def find_cases(
    folder: Path,
    prefix: str = "",
    *,
    complete: bool = True,
    is_left_out: Callable[[str], bool] = lambda _: False,
) -> list[Case]:
    """Return each `NAME.in` below `folder` with its `NAME.ans` or `NAME.out`, in natural order.

    If `complete` is true, an input without its answer is an error, unless the case has settings or
    output files, which may state what is expected.
    """
    files: dict[str, dict[str, str]] = {}
    subfolders = set()
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_hidden(entry.name) or is_left_out(prefix + entry.name):
                continue
            if entry.is_dir():
                subfolders.add(entry.name)
            else:
                stem, _, extension = entry.name.rpartition(".")
                files.setdefault(stem, {})[extension.lower()] = entry.name
    cases = []
    for stem in sorted(files, key=natural_key):
        names = files[stem]
        if "in" in names:
            cases.append(_case(folder, prefix + stem, names, subfolders, complete=complete))
        elif "ans" in names and complete and not is_left_out(f"{prefix}{stem}.in"):
            raise UsageError(f"{folder}/{names['ans']} has no input. Add {stem}.in, or remove it.")
    for name in sorted(subfolders, key=natural_key):
        stem, ending = os.path.splitext(name)
        if not (ending in CASE_FOLDERS and "in" in files.get(stem, ())):
            inner = f"{prefix}{name}/"
            cases += find_cases(folder / name, inner, complete=complete, is_left_out=is_left_out)
    return cases


def _case(
    folder: Path, name: str, names: dict[str, str], subfolders: set[str], *, complete: bool
) -> Case:
    """Return one case of `folder`. `names` has the case's files by their extension."""
    given, stem = folder / names["in"], name.rpartition("/")[2]
    answer = names.get("ans")
    if not answer and "out" in names and not is_compiled(folder / names["out"]):
        answer = names["out"]
    case = Case(name, given, folder / (answer or f"{stem}.ans"))
    if "yaml" in names:
        case = replace(case, settings_file=folder / names["yaml"])
    if stem + GIVEN_FOLDER in subfolders:
        case = replace(case, files=files_in(folder / (stem + GIVEN_FOLDER)))
    if stem + EXPECTED_FOLDER in subfolders:
        case = replace(case, output_files=_expected_files(folder / (stem + EXPECTED_FOLDER)))
    if complete and not (answer or case.settings_file or case.output_files):
        raise no_answer_error(given, compiled=names.get("out"))
    return case


def no_answer_error(given: Path, compiled: str | None = None) -> UsageError:
    reason = f", as {compiled} is a compiled program" if compiled else ""
    return UsageError(
        f"{given} has no answer{reason}. Add {given.stem}.ans, or have judge generate "
        "write it. If it is no case, list it under `unused` in problem.yaml."
    )


def with_parts_beside(case: Case) -> Case:
    """Return the case with the `NAME.yaml`, `NAME.files` and `NAME.outputs` beside its input."""
    settings = case.input.with_suffix(".yaml")
    return replace(
        case,
        settings_file=settings if settings.is_file() else None,
        files=files_in(case.input.with_suffix(GIVEN_FOLDER)),
        output_files=_expected_files(case.input.with_suffix(EXPECTED_FOLDER)),
    )


def files_in(folder: Path) -> tuple[CaseFile, ...]:
    """Return the files in and below a case's folder, in order of name. It need not exist."""
    files = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if any(part in _CLUTTER for part in name.parts):
            continue
        if path.is_file():
            files.append(CaseFile(name.as_posix(), path, is_binary(_head(path))))
        elif path.is_symlink() or not path.is_dir():
            raise UsageError(f"{path} is neither a file nor a plain folder. Put a copy there.")
    return tuple(sorted(files, key=lambda file: file.name))


def _expected_files(folder: Path) -> tuple[CaseFile, ...]:
    """Return the files that a solution must write. A hidden one, such as `.gitkeep`, is none."""
    return tuple(file for file in files_in(folder) if not is_hidden(file.content.name))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_CHUNK_BYTES)


def is_binary(content: bytes) -> bool:
    """True if the content starts with control characters that no text has."""
    head = clean(content[:_CHUNK_BYTES])
    return head.translate(None, _CONTROL_BYTES) != head


def group_name(case_name: str) -> str:
    """Return the group that a case's folder stands for.

    `sample/1` is in `sample`. Both `secret/big/1` and `big/1` are in `big`. `1` is in `secret`.
    """
    folders = case_name.split("/")[:-1]
    if folders and folders[0].lower() in (SAMPLE, "samples"):
        return SAMPLE
    if folders and folders[0].lower() == SECRET:
        del folders[0]
    return folders[0] if folders else SECRET


def read_data(path: Path, *, raw: bool = False) -> Iterator[bytes]:
    """Yield an input or answer file as UTF-8 with LF line ends, or unchanged if `raw`."""
    try:
        with open(path, "rb", buffering=0) as file:
            chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
            yield from chunks if raw else clean_chunks(chunks)
    except OSError as error:
        raise JudgeError(f"{path}: cannot read it: {error.strerror}") from None


def read_file(case: Case, file: CaseFile) -> bytes:
    """Return the content of one of the case's given or expected files."""
    return b"".join(read_data(file.content, raw=case.is_raw or file.is_binary))


def answer_of(case: Case) -> Answer:
    files = tuple((file.name, read_file(case, file)) for file in case.output_files)
    return Answer(b"".join(read_data(case.answer, raw=case.is_raw)), files)


def case_in_folder(like: Case, folder: Path, text: bytes, answer: Answer | None) -> Case:
    """Write an input and its answer into `folder`, and return a copy of `like` that has them."""
    expected = []
    for number, (name, content) in enumerate(answer.files if answer else ()):
        expected.append(CaseFile(name, folder / f"output-{number}", is_binary(content)))
        expected[-1].content.write_bytes(content)
    case = replace(
        like,
        input=folder / "in",
        answer=folder / "ans",
        output_files=tuple(expected),
        is_judged=answer is not None,
    )
    case.input.write_bytes(text)
    case.answer.write_bytes(answer.output if answer else b"")
    return case


def read_whole(path: Path) -> bytes:
    return b"".join(read_data(path))


def file_digest(path: Path, *, raw: bool = False) -> str:
    """Return the digest of the text as `read_data` gives it, so that CRLF changes nothing."""
    return digest(read_data(path, raw=raw))


def open_data(path: Path, *, raw: bool = False) -> BinaryIO:
    """Return the text of `read_data` as a seekable file. A large one is kept out of memory."""
    chunks = read_data(path, raw=raw)
    first, second = next(chunks, b""), next(chunks, None)
    if second is None:
        return io.BytesIO(first)
    import tempfile

    copy: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
    copy.write(first + second)
    copy.writelines(chunks)
    copy.seek(0)
    return cast(BinaryIO, copy)  # on Windows it is a wrapper of one


def without_unit_tests(cases: Iterable[Case]) -> tuple[Case, ...]:
    """Return the cases that have an input and an answer: all but the unit tests."""
    return tuple(case for case in cases if not case.test)
