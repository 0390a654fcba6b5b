"""Tasks that only a toolchain works on."""

from collections.abc import Mapping
from functools import partial

from msgspec import Struct

from judge.discovery.programs import Discovery, discover
from judge.engine.tasks.worker import Worker
from judge.languages import Toolchains, family_of
from judge.model.diagnosis import CompileError
from judge.model.program import Language, Program


class Discover(Struct, frozen=True):
    files: Mapping[str, bytes]
    toolchains: Toolchains
    compile_seconds: float

    def run(self, worker: Worker) -> Discovery:
        runner_for = partial(worker.runner, "compiler")
        return discover(self.files, self.toolchains, runner_for, self.compile_seconds)


class Compile(Struct, frozen=True):
    program: Program

    def run(self, worker: Worker) -> CompileError | None:
        built = worker.build("submission", self.program)
        return built if isinstance(built, CompileError) else None


class SelfTest(Struct, frozen=True):
    """A runtime that does not start would look like everybody's crash."""

    language: Language

    def run(self, worker: Worker) -> None:
        runners = (worker.runner(role, self.language) for role in ("compiler", "submission"))
        family_of(self.language).self_test(self.language, *runners)
