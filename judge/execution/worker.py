"""A worker is one core. It builds programs, and keeps the runners that run them.

A runner runs programs of one language in the sandbox. A warm runner starts its interpreter once and
forks it for each run, where the language allows that. A cold one starts a new process each time.
"""

from collections.abc import Callable

from judge.errors import JudgeError
from judge.execution.builds import Builds, Built, compile_program
from judge.languages import family_of
from judge.model.diagnosis import CompileError
from judge.model.program import Language, Limits, Program, Runnable
from judge.model.result import Verdict
from judge.sandbox import Runner, Sandbox
from judge.sandbox.preloaded import PreloadedRunner

TOOL_LIMITS = Limits(cpu_seconds=20, memory_mb=2048, output_mb=256, compile_seconds=60)
"""The limits for a setter's generators, validators and reference solvers."""


class ToolError(JudgeError):
    """One of the setter's programs has failed by its own fault, and not by the machine's."""

    def __init__(self, role: str, verdict: Verdict, message: str) -> None:
        super().__init__(role, verdict, message)
        self.role, self.verdict, self._message = role, verdict, message

    def __str__(self) -> str:
        return f"the {self.role} {self._message}"


class Worker:
    def __init__(self, builds: Builds, sandbox: Sandbox, *, warm: bool) -> None:
        self._builds, self.sandbox, self._warm = builds, sandbox, warm
        self._runners: dict[tuple[str, Language, tuple[str, ...]], Runner] = {}
        self._last_preloads: dict[str, tuple[str, tuple[str, ...]]] = {}
        self._interrupted = False

    def runner(self, role: str, language: Language, preloads: tuple[str, ...] = ()) -> Runner:
        """Return the runner for a role in a language.

        A role is a program's purpose, such as "submission" or "checker". Each role has its own
        working folder, so that a checker's files do not replace those of the submission.
        """
        if self._interrupted:
            raise JudgeError("interrupted")
        if not (runner := self._runners.get(key := (role, language, preloads))):
            runner = self.sandbox.runner(
                language, warm=self._warm, preloads=preloads, allow_processes=role == "compiler"
            )
            if preloads:
                runner = PreloadedRunner(runner, self.runner(role, language))
            self._runners[key] = runner
        return runner

    def forks(self, language: Language) -> bool:
        """True if each run in this language starts from an interpreter that is already running."""
        return self._warm and language.can_fork

    def runner_for(self, role: str, program: Program) -> Runner:
        """Return a runner that has already imported the modules which this program needs."""
        digest, preloads = self._last_preloads.get(role, ("", ()))
        if self._warm and digest != program.digest:
            preloads = family_of(program.language).preloads(program)
            self._last_preloads[role] = program.digest, preloads
        return self.runner(role, program.language, preloads)

    def build(
        self, role: str, program: Program, limits: Limits = TOOL_LIMITS
    ) -> Runnable | CompileError:
        runner, seconds = self.runner_for(role, program), limits.compile_seconds
        # Start the runner now, so that it gets ready while this worker waits for the build.
        runner.start()
        is_own = family_of(program.language).compiles_in_own_runner
        compiler = runner if is_own else self.runner("compiler", program.language)
        built = self._builds.get(
            (program.digest, seconds), lambda: compile_program(program, compiler, seconds)
        )
        assert built
        return built

    def build_once(self, digest: str, make: Callable[[], Built]) -> Built:
        """Return what `make` builds, such as compiled tests. It is kept under the `digest`.

        `make` must ask for no other build: a forked worker's coordinator awaits one at a time.
        """
        built = self._builds.get((digest, 0), make)
        assert built
        return built

    def build_tool(self, role: str, program: Program) -> Runnable:
        """Build one of the setter's programs. Raises ToolError if it does not compile."""
        runnable = self.build(role, program)
        if isinstance(runnable, CompileError):
            raise ToolError(
                role, Verdict.CE, f"{program.source.name} does not compile: {runnable.message}"
            )
        return runnable

    def interrupt(self) -> None:
        self._interrupted = True
        for runner in list(self._runners.values()):
            runner.interrupt()

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()
