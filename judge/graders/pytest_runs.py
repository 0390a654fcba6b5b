"""Start `guest/judge_pytest` in the sandbox: lay out its files, and read its signed messages."""

import hmac
import marshal
import os
import posixpath
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.errors import JudgeError
from judge.execution.case_execution import BuiltSolution
from judge.execution.worker import TOOL_LIMITS
from judge.formats.globs import with_parents
from judge.formats.own.unit_test_files import is_named_like_tests
from judge.graders.guest import judge_pytest
from judge.graders.guest.judge_pytest import LENT_VARIABLE, WORKDIR
from judge.hashing import files_digest
from judge.languages import family_of
from judge.languages.python.guest import start
from judge.model.diagnosis import Trick
from judge.model.problem import CaseFile
from judge.model.program import START_PATH, Language, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox import BYTECODE_FILE, AnonymousFile, Request, Runner
from judge.text import last_line

_GUEST = "judge_pytest.main"
_PRELOADS = (_GUEST, "judge_pytest.forked")  # a fork server imports the last one first
_ENTRY = ".problem/run_test.py"
_ENTRY_TEXT = f"import {_GUEST}\n{_GUEST}.main()\n".encode()
_LENT_PACKAGES = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
_LENT_FROM = (3, 11)
"""An older Python needs further packages for pytest, so it must have a pytest of its own."""
_WAYS_TO_RUNNER = (
    *(b"pytest", b"unittest", b"builtins", b"importlib", b"__import__", b"__subclasses__"),
    *(b"exec", b"eval", b"getattr"),
)
"""The runner is checked for changes, which takes time, only if the solution has one of these."""
_COLD_START_SECONDS = 3.0
"""Without a fork server, a run gets this much time to load pytest. It is not counted."""
_MESSAGE_START, _SIGNATURE_LENGTH = b"\n\x1e", 32

Line = tuple[str, int]
"""A file's name and the number of a line in it."""


class NoPytestError(JudgeError):
    """An interpreter that is too old for judge's pytest has no usable one of its own."""


def advice_on_pytest(language: Language) -> str:
    python = language.run[0]
    return (
        f"the unit tests need pytest 8 or later, which Python {language.version} ({python}) lacks. "
        f"Use Python 3.11 or later, or run: {python} -m pip install --upgrade pytest"
    )


class TracebackFrame(Struct, frozen=True, array_like=True):
    file: str
    line: int
    function: str
    is_students: bool


class Failure(Struct, frozen=True):
    exception: str
    text: str
    frames: list[TracebackFrame]


class ListedTest(Struct, frozen=True):
    name: str
    weight: float | None
    visibility: str | None
    failure_text: str
    shortcut: str
    position: tuple[int, int, int]
    is_skipped: bool
    is_leaderboard: bool


class GuestReport(Struct, frozen=True):
    status: str
    score: float | None = None
    failure: Failure | None = None


class Message(Struct, frozen=True):
    """One message of the guest: a list of tests, a report on one test, or a trick that it saw."""

    tests: list[ListedTest] | None = None
    failure: Failure | None = None
    report: GuestReport | None = None
    last_return: Line | None = None
    trick: Trick | None = None
    place: Line | None = None
    start_seconds: float = 0.0
    """The CPU time that it took to load pytest."""


class GuestRun(Struct, frozen=True):
    outcome: RunOutcome
    messages: list[Message]
    printed: bytes
    """What the solution and the test wrote to stdout."""

    @property
    def report(self) -> GuestReport | None:
        return next((message.report for message in self.messages if message.report), None)


def can_run_pytest(language: Language) -> bool:
    return language.release >= _LENT_FROM or family_of(language).has_package(language, "pytest")


def pytest_version() -> str:
    """Return the text of the file in which judge's own pytest states its version."""
    return (Path(_package_path("_pytest")) / "_version.py").read_text()


def _package_path(name: str) -> str:
    spec = find_spec(name)
    if not (spec and spec.origin):
        raise JudgeError(f"the package {name}, which unit tests need, is missing. Reinstall judge")
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin


class PytestRuns:
    """The runs of one solution with the files of one test file."""

    def __init__(
        self,
        solution: BuiltSolution,
        files: Sequence[CaseFile],
        module: str,
        starters: Collection[str] = (),
    ) -> None:
        """The `starters` are those of the `files` that give way to the solution's own modules."""
        self._solution, self._module = solution, module
        home = solution.runnable.workdir
        prefix = f"{home}/" if home else ""
        self._students = {
            name.removeprefix(prefix): text
            for name, text in solution.runnable.files
            if name.startswith(prefix) and not _is_judges(name)
        }
        """The student's files, by their paths from the folder of the main one."""
        own = {name: self._own_version(name) for name in starters}
        self._finished = {name: text for name, text in own.items() if text is not None}
        given = (file for file in files if file.name not in self._finished)
        self.teachers = {file.name: file.content.read_bytes() for file in given}
        self._digest = files_digest(self.teachers.items())

    def shared_modules(self) -> dict[str, bool]:
        """Return the teacher's modules that the solution has too, and whether each is the same."""
        shared = {}
        for name, text in self.teachers.items():
            own = self._own_version(name)
            is_test = is_named_like_tests(name) or posixpath.basename(name) == "conftest.py"
            if own is not None and name.endswith(".py") and not is_test and (own + text).strip():
                shared[name] = own.splitlines() == text.splitlines()
        return shared

    def _own_version(self, name: str) -> bytes | None:
        """Return the solution's file for this path of the teacher's, unless it is the main one."""
        package = posixpath.dirname(self._module.replace(".", "/"))
        name = name.removeprefix(f"{package}/")
        is_main = name == posixpath.basename(self._solution.program.source.entry)
        return None if is_main else self._students.get(name)

    def run(self, limits: Limits, **request: object) -> GuestRun:
        solution, key = self._solution, os.urandom(32)
        entry = solution.program.source.entry
        sources = {name: text for name, text in self.teachers.items() if name.endswith(".py")}
        own_code = b"".join(text for name, text in self._students.items() if name.endswith(".py"))
        is_cold = not solution.worker.forks(solution.program.language)
        if is_cold:
            spare = _COLD_START_SECONDS / limits.stop_factor
            limits = replace(limits, cpu_seconds=limits.cpu_seconds + spare)
        code = self._compiled(sources)
        entry_code = code.pop(BYTECODE_FILE)
        request |= {
            "key": key,
            "is_cold": is_cold,
            "seed": zlib.crc32(os.fsencode(str(request["file"]))),
            "module": self._module,
            "entry": entry,
            "code": code,
            "teacher_files": list(self.teachers),
            "private": [name for name in sources if self._is_private(name)],
            "teacher_uses_any": any(b"ANY" in text for text in sources.values()),
            "names_runner": any(word in own_code for word in _WAYS_TO_RUNNER),
            "student_modules": sorted(self._modules_beside(posixpath.basename(entry))),
        }
        digest = f"{solution.runnable.digest} {self._digest} {self._module} {list(self._finished)}"
        runnable = solution.worker.build_once(digest, lambda: self._laid_out(digest, entry_code))
        assert isinstance(runnable, Runnable)
        outcome, output = self._start(runnable, limits, request)
        return _read_output(outcome, output, key)

    def _is_private(self, name: str) -> bool:
        """True for a teacher's source that has code, and of which the student has no copy."""
        text = self.teachers[name].split()
        return bool(text) and self._students.get(name, b"").split() != text

    def _modules_beside(self, entry: str) -> set[str]:
        sources = (name for name in self._students if name.endswith(".py"))
        own = f"{self._module}.py"
        return {
            name.split("/")[0].removesuffix(".py") for name in sources if not name == entry == own
        }

    def _start(
        self, runnable: Runnable, limits: Limits, request: dict[str, Any]
    ) -> tuple[RunOutcome, bytes]:
        with AnonymousFile.holding([marshal.dumps(request, 4)]) as stdin, AnonymousFile() as stdout:
            asked = Request(runnable, limits, stdin, stdout, prints_text="key" in request)
            return self._runner(runnable.language).run(asked), stdout.read()

    def _runner(self, language: Language) -> Runner:
        preloads = _PRELOADS if language.can_fork else ()
        return self._solution.worker.runner(f"{self._solution.role}'s tests", language, preloads)

    def _compiled(self, sources: dict[str, bytes]) -> dict[str, bytes]:
        """Return the code of the teacher's sources, and as `BYTECODE_FILE` that of the entry.

        It is compiled once for all students.
        """
        own = self._solution.program.language

        def make() -> Runnable:
            files = ((_ENTRY, _ENTRY_TEXT),)
            compiler = Runnable("pytest", files, _ENTRY, _with_pytest(own), workdir=WORKDIR)
            request = {"action": "compile", "entry": _ENTRY_TEXT, "sources": sources}
            outcome, output = self._start(compiler, TOOL_LIMITS, request)
            if outcome.exit_code or outcome.stopped:
                if own.release < _LENT_FROM:
                    raise NoPytestError(advice_on_pytest(own))
                why = last_line(outcome.stderr)
                raise JudgeError(f"pytest does not start in {own.run[0]}: {why}")
            entry_code, code = marshal.loads(output)
            return replace(compiler, files=(*code.items(), (BYTECODE_FILE, entry_code)))

        built = self._solution.worker.build_once(f"{own.run[0]} {self._digest}", make)
        assert isinstance(built, Runnable)
        return dict(built.files)

    def _laid_out(self, digest: str, entry_code: bytes) -> Runnable:
        """Return the student's program, with the tests' working folder added to it."""
        built, entry = self._solution.runnable, self._solution.program.source.entry
        solution = {self._module.replace(".", "/") + ".py": dict(built.files)[entry]}
        given = solution | self.teachers | self._finished
        working = dict(_without_clashes(self._students, given)) | given
        files = dict(built.files) | {BYTECODE_FILE: entry_code}
        files |= {f"{WORKDIR}/{name}": text for name, text in working.items()}
        files |= {_ENTRY: _ENTRY_TEXT, START_PATH: Path(start.__file__).read_bytes()}
        files = {name: text for name, text in files.items() if not name.startswith(".problem/__")}
        language = _with_pytest(built.language)
        return Runnable(digest, tuple(files.items()), _ENTRY, language, True, workdir=WORKDIR)


def _is_judges(name: str) -> bool:
    return name == BYTECODE_FILE or name.startswith(".problem/") or "__pycache__" in name.split("/")


def _without_clashes(
    students: Mapping[str, bytes], given: Mapping[str, bytes]
) -> Iterator[tuple[str, bytes]]:
    """Yield the student's files that can lie beside the `given` ones and change no test.

    Letter case is ignored, as some file systems do.
    """
    files = {name.lower() for name in given}
    taken = {part for name in files for part in with_parents(name)}
    modules = {name.split("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}
    for name, text in students.items():
        lower = name.lower()
        if lower in taken or not files.isdisjoint(with_parents(lower)):
            continue
        is_code = lower.endswith((".py", ".pyc", ".pyw", ".so", ".pyd"))
        top = lower.split("/")[0].partition(".")[0]
        if not (is_code and (top in modules or top in ("conftest", "__init__"))):
            yield name, text


def _with_pytest(language: Language) -> Language:
    """Return the interpreter with the guest on its path, and with judge's pytest lent to it."""
    folder = os.path.dirname(os.path.dirname(judge_pytest.__file__))
    environment, lent = [("PYTHONPATH", folder)], []
    if language.release >= _LENT_FROM:
        lent = [_package_path(name) for name in _LENT_PACKAGES]
        if os.name == "nt":
            lent.append(_package_path("colorama"))
        environment.append((LENT_VARIABLE, os.pathsep.join(lent)))
    return replace(
        language,
        readable=(*language.readable, folder, *lent),
        environment=(*language.environment, *environment),
    )


def _read_output(outcome: RunOutcome, output: bytes, key: bytes) -> GuestRun:
    """Take the messages out of the output. One without the key's signature is mere output."""
    first, *pieces = output.split(_MESSAGE_START)
    printed, messages = [first], []
    for piece in pieces:
        line, _, rest = piece.partition(b"\n")
        signature, text = line[:_SIGNATURE_LENGTH], line[_SIGNATURE_LENGTH:]
        right = blake2b(text, key=key, digest_size=_SIGNATURE_LENGTH // 2).hexdigest().encode()
        if not hmac.compare_digest(signature, right):
            printed += (_MESSAGE_START, piece)
            continue
        try:
            messages.append(msgspec.json.decode(text, type=Message))
        except msgspec.MsgspecError as error:
            raise JudgeError(f"a test's report cannot be read: {error}") from None
        printed.append(rest)
    if messages and (start_seconds := messages[0].start_seconds):
        outcome = replace(outcome, cpu_seconds=max(outcome.cpu_seconds - start_seconds, 0))
    return GuestRun(outcome, messages, b"".join(printed))
