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
from judge.line_ends import clean_chunks
from judge.model.problem import Case
from judge.text import natural_key

SAMPLE, SECRET = "sample", "secret"
MANIFEST_FILE = "manifest.json"
COUNTEREXAMPLES = "counterexamples"
"""The folder in which `stress` and `verify` save inputs, unless they are told another."""
CASE_FOLDERS = (".files", ".outputs")
"""The endings of the folders that belong to the case of the same name."""
_FOLDERS_OF_TOOLS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
_SAVED_NAMES = ("counterexample.", "unanswered.", "mutant-")
_BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_CHUNK_BYTES = 1 << 18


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
    return len(parts) == 3 and parts[0] == COUNTEREXAMPLES and parts[2].startswith(_SAVED_NAMES)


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

    If `complete` is true, an input without its answer is an error.
    """
    files: dict[str, dict[str, str]] = {}
    subfolders = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_hidden(entry.name) or is_left_out(prefix + entry.name):
                continue
            if entry.is_dir():
                subfolders.append(entry.name)
            else:
                stem, _, extension = entry.name.rpartition(".")
                files.setdefault(stem, {})[extension.lower()] = entry.name
    cases = []
    for stem in sorted(files, key=natural_key):
        names = files[stem]
        if "in" in names:
            answer = _answer_file(folder, stem, names, complete=complete)
            cases.append(Case(prefix + stem, folder / names["in"], answer))
        elif "ans" in names and complete and not is_left_out(f"{prefix}{stem}.in"):
            raise UsageError(f"{folder}/{names['ans']} has no input. Add {stem}.in, or remove it.")
    for name in sorted(subfolders, key=natural_key):
        stem, ending = os.path.splitext(name)
        if not (ending in CASE_FOLDERS and "in" in files.get(stem, ())):
            inner = f"{prefix}{name}/"
            cases += find_cases(folder / name, inner, complete=complete, is_left_out=is_left_out)
    return cases


def _answer_file(folder: Path, stem: str, names: dict[str, str], *, complete: bool) -> Path:
    """Return the path of a case's answer. `names` has the case's files by their extension."""
    if "ans" in names:
        return folder / names["ans"]
    if "out" in names and not is_compiled(folder / names["out"]):
        return folder / names["out"]
    if not complete:
        return folder / f"{stem}.ans"
    reason = f", as {names['out']} is a compiled program" if "out" in names else ""
    raise UsageError(
        f"{folder / names['in']} has no answer{reason}. Add {stem}.ans, or have judge generate "
        "write it. If it is no case, list it under `unused` in problem.yaml."
    )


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


def written_case(like: Case, folder: Path, text: bytes, answer: bytes | None) -> Case:
    """Write an input and its answer into `folder`, and return a copy of `like` that has them."""
    case = replace(like, input=folder / "in", answer=folder / "ans", is_judged=answer is not None)
    case.input.write_bytes(text)
    case.answer.write_bytes(answer or b"")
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


def plain_cases(cases: Iterable[Case]) -> tuple[Case, ...]:
    """Return the cases that have an input and an answer: all but the unit tests."""
    return tuple(case for case in cases if not case.test)
