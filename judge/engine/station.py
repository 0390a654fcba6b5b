"""One core's worth of runners, and the judging of a job on them."""

import time
from collections.abc import Sequence

from judge.compare import compare
from judge.engine.builds import Builds
from judge.engine.job import Job, JobResult, Standard
from judge.engine.verdict import decide, deserves_second_run, run_failure
from judge.errors import JudgeError
from judge.formats.cases import open_data, read_data
from judge.model import (
    Case,
    CaseResult,
    Check,
    CompileError,
    Language,
    Limits,
    Program,
    Runnable,
    RunOutcome,
    Verdict,
)
from judge.sandbox import Confinement, Runner, Spool
from judge.text import visible

TOOL_LIMITS = Limits(cpu_seconds=20, memory_mb=2048, output_mb=256)
"""For a setter's programs: generators, validators, references and checkers."""

_JOB_SECONDS = 0.5
"""A job hands back what it has after this long, so that progress shows and is stored."""
_CHECKER_RIGHT, _CHECKER_WRONG = 42, 43


class Station:
    def __init__(self, builds: Builds, confinement: Confinement, *, warm: bool) -> None:
        self._builds, self._confinement, self._warm = builds, confinement, warm
        self._runners: dict[tuple[str, Language], Runner] = {}
        self._interrupted = False

    def runner(self, role: str, language: Language) -> Runner:
        """Each role has its own box, so that a checker does not displace the submission."""
        if self._interrupted:
            raise JudgeError("interrupted")
        if (role, language) not in self._runners:
            self._runners[role, language] = Runner(language, self._confinement, warm=self._warm)
        return self._runners[role, language]

    def build(self, role: str, program: Program) -> Runnable | CompileError:
        runner = self.runner(role, program.language)
        runner.start()  # it boots while another station compiles
        return self._builds.get(program, runner)

    def run_job(self, job: Job) -> JobResult:
        deadline = time.monotonic() + _JOB_SECONDS
        results = []
        for case in job.cases:
            try:
                runnable = self.build("submission", job.program)
                if isinstance(runnable, CompileError):
                    return JobResult(compile_error=runnable)
                result = self._judge(job, runnable, case)
            except (JudgeError, OSError) as error:
                result = CaseResult(case.name, Verdict.JE, message=visible(str(error)))
            results.append(result)
            failed = result.verdict is not Verdict.AC
            if result.doubtful or (failed and job.stop_at_failure) or time.monotonic() > deadline:
                break
        return JobResult(tuple(results))

    def run_tool(
        self,
        role: str,
        program: Program,
        stdin: Spool,
        stdout: Spool,
        arguments: Sequence[str] = (),
        attachments: Sequence[Spool] = (),
        exit_codes: Sequence[int] = (0,),
        limits: Limits = TOOL_LIMITS,
    ) -> RunOutcome:
        """Run a setter's program. Any end but one of `exit_codes` is a JudgeError."""
        runnable = self.build(role, program)
        name = f"the {role} {program.source.name}"
        if isinstance(runnable, CompileError):
            raise JudgeError(f"{name} does not compile: {runnable.message}")
        runner = self.runner(role, program.language)
        outcome = runner.run(runnable, limits, stdin, stdout, arguments, attachments)
        verdict = run_failure(outcome, limits, refused_memory=False)
        if (
            verdict in (None, Verdict.RE)
            and not outcome.stopped
            and outcome.exit_code in exit_codes
        ):
            return outcome
        from judge.engine.explain import explain_run

        why = explain_run(verdict or Verdict.RE, outcome, limits, program)
        if not verdict:
            raise JudgeError(f"{name} exited with code 0, not {' or '.join(map(str, exit_codes))}")
        said = why.stderr.rpartition("\n")[2] if str(why.message).startswith("exited") else ""
        raise JudgeError(f"{name} failed: {why.message}{said and ': ' + said}")

    def check(self, standard: Standard, case: Case, stdin: Spool, stdout: Spool) -> Check:
        if not standard.checker:
            with open_data(case.answer) as expected, stdout.open() as actual:
                return compare(expected, actual, standard.comparison)
        stdin.rewind()
        with Spool.holding(read_data(case.answer)) as answer, Spool() as ignored:
            outcome = self.run_tool(
                "checker",
                standard.checker,
                stdout,
                ignored,
                arguments=("/dev/fd/3", "/dev/fd/4", "./"),
                attachments=(stdin, answer),
                exit_codes=(_CHECKER_RIGHT, _CHECKER_WRONG),
                limits=Limits(max(5, 2 * standard.limits.cpu_seconds), 2048, 8),
            )
        if outcome.exit_code == _CHECKER_RIGHT:
            return Check(Verdict.AC)
        runner = self.runner("checker", standard.checker.language)
        said = runner.read_scratch("judgemessage.txt", 500) or outcome.stderr[:500]
        return Check(
            Verdict.WA, visible(b" ".join(said.split())) or "the checker refused the output"
        )

    def _judge(self, job: Job, runnable: Runnable, case: Case) -> CaseResult:
        limits, program = job.standard.limits, job.program
        runner = self.runner("submission", program.language)
        with Spool.holding(read_data(case.input)) as stdin, Spool() as stdout:
            outcome = runner.run(runnable, limits, stdin, stdout)
            refused = False
            if outcome.stderr:
                from judge.engine.tracebacks import was_refused_memory

                refused = was_refused_memory(outcome.stderr, program.source)
            check = None
            if not run_failure(outcome, limits, refused_memory=refused):
                check = self.check(job.standard, case, stdin, stdout)
            compared = check.verdict if check else None
            verdict = decide(outcome, limits, compared, refused_memory=refused)
            figures = outcome.cpu_seconds, outcome.wall_seconds, outcome.memory_mb
            if verdict is Verdict.AC:
                return CaseResult(case.name, verdict, *figures)
            from judge.engine.explain import explain_run
            from judge.engine.habits import hint_for_output

            why = explain_run(verdict, outcome, limits, program)
            if not check or check.verdict is not verdict:
                check = Check(verdict, why.message)
            hint = why.hint
            if verdict is Verdict.WA and not hint:
                with stdin.open() as given, open_data(case.answer) as answer, stdout.open() as got:
                    hint = hint_for_output(job, outcome, check.mismatch, (given, answer, got))
        near_miss = verdict is Verdict.TLE and deserves_second_run(outcome, limits)
        return CaseResult(
            case.name,
            verdict,
            *figures,
            message=check.message,
            hint=hint,
            mismatch=check.mismatch,
            stderr=why.stderr,
            doubtful=near_miss and not job.is_second_run,
        )

    def interrupt(self) -> None:
        self._interrupted = True
        for runner in list(self._runners.values()):
            runner.interrupt()

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()
