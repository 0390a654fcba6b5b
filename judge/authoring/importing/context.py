"""What every step of an import works with."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from judge.authoring.importing.destination import folders_of
from judge.authoring.importing.names import Names
from judge.engine.executors.local import LocalExecutor
from judge.engine.opening import toolchains_of
from judge.engine.session import OnProgress
from judge.engine.setter_programs import MissingTestlibError, SetterPrograms
from judge.engine.tasks import Task
from judge.errors import JudgeError, UsageError
from judge.execution.worker import Worker
from judge.formats.own import SET_ASIDE
from judge.formats.polygon.files import PackageFiles
from judge.formats.polygon.package import Package, Source
from judge.formats.workspace import Workspace
from judge.languages import MAX_SOURCE_MB
from judge.languages.sources import HEADERS
from judge.model.diagnosis import CompileError
from judge.model.problem import Comparison, Problem
from judge.model.program import TESTLIB_HEADER, Limits, Program, Tool

Result = TypeVar("Result")

UNUSED = SET_ASIDE
"""The folder for programs that judge does not run."""
_C_ENDINGS = (".c", ".cpp", ".cc", ".cxx", ".c++", *HEADERS)
_PYTHON_2 = ("python.2", "python.pypy2")


class _Build(Struct, frozen=True):
    role: str
    program: Program

    def run(self, worker: Worker) -> str | None:
        built = worker.build(self.role, self.program)
        return f"it does not compile: {built.message}" if isinstance(built, CompileError) else None


class ImportContext:
    def __init__(
        self,
        files: PackageFiles,
        package: Package,
        course: Workspace,
        name: str,
        executor: LocalExecutor,
        on_progress: OnProgress,
    ) -> None:
        self.files, self.package, self.course = files, package, course
        self.executor, self.on_progress = executor, on_progress
        self.folder, self.reference, self.submissions = folders_of(course, name)
        self.toolchains = toolchains_of(course)
        self.notes: list[str] = []
        self._unused = Names()
        bare = Problem(name, name, self.folder, "judge", Limits(), Comparison(), ())
        self.programs = SetterPrograms(bare, self.toolchains)
        self.folder.mkdir(parents=True)

    def copy(self, path: str, target: Path) -> Path:
        self.files.copy(path, target, MAX_SOURCE_MB)
        if target.suffix.lower() in _C_ENDINGS and target.name != TESTLIB_HEADER:
            text = portable = target.read_bytes()
            for letter in (b"d", b"u", b"x"):  # elsewhere: 32 bits, padded to 64 columns
                portable = portable.replace(b"%I64" + letter, b"%ll" + letter)
            if portable != text:
                target.write_bytes(portable)
                self.notes.append("%I64d, which only Windows understands, has become %lld")
        return target

    def set_aside(self, source: Source) -> None:
        if self.files.find(source.path):
            self.copy(source.path, self.folder / UNUSED / self._unused.for_file(source.name))

    def obstacle(self, source: Source) -> str | None:
        """Why it can run on no machine of this course."""
        if not self.files.find(source.path):
            return "it is not in the package"
        if source.type.startswith(_PYTHON_2):
            return "it is in Python 2"
        if not self.toolchains.language_of(source.name):
            return "judge.yaml sets up no language for it"
        return None

    def load_failure(self, path: Path) -> str | None:
        try:
            self.programs.program(path)
        except MissingTestlibError:
            return (
                "it includes testlib.h, which is not in the package (put the one from "
                "https://github.com/MikeMirzayanov/testlib into its folder files/)"
            )
        except (UsageError, JudgeError) as error:
            return str(error).rstrip(".")
        return None

    def build_failures(self, roles: dict[Path, str]) -> dict[Path, str]:
        failures = {path: said for path in roles if (said := self.load_failure(path))}
        paths = [path for path in roles if path not in failures]
        built = self.run([_Build(roles[path], self.programs.program(path)) for path in paths])
        return failures | {path: said for path, said in zip(paths, built, strict=True) if said}

    def tool(self, path: Path) -> Tool:
        """Polygon calls every program as it calls testlib's."""
        return Tool(self.programs.program(path), "testlib")

    def run(self, tasks: Iterable[Task[Result]]) -> Iterator[Result]:
        waiting = list(tasks)
        for done, result in enumerate(self.executor.map(waiting), 1):
            self.on_progress(done, len(waiting))
            yield result
