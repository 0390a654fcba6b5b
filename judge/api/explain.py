"""The use case behind `judge explain`."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.api.own_input import own_group
from judge.api.solution import likeliest_program
from judge.engine.executors.local import LocalExecutor, default_slots
from judge.engine.session import OnProgress, Session, confine, prepare_session, toolchains_of
from judge.engine.tasks.job import Job
from judge.errors import UsageError
from judge.formats.cases import read_whole
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.inputs.attempts import Failure, Target
from judge.inputs.fresh import FreshCases
from judge.inputs.generator import Generator
from judge.inputs.shrinking import Shrinking
from judge.model.diagnosis import SHOWN_LINES
from judge.model.explanation import Change, Evidence, Explanation, Suspect
from judge.model.problem import Case, Group, Recipe
from judge.model.program import Program
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict
from judge.mutation.experiments import Experiments
from judge.mutation.faulty_line import Located, context_of, locate, with_values
from judge.mutation.subject import Subject, require_python
from judge.mutation.survey import by_size
from judge.text import counted

_SHRINKING_SHARE, _DRAWING_SHARE, _CHECKING_SHARE = 0.12, 0.05, 0.15
_SEARCHED_FRESH, _CHECKED_FRESH = 16, 40
_LEAST_SHARE = 0.3
"""Of the budget, for the experiments, however long judging took."""
_FEW_CASES = 5


class ExplainOptions(Struct, frozen=True, kw_only=True):
    seconds: float = 10.0
    own_input: Path | None = None
    expected: Path | None = None
    python: str | None = None


def explain(
    solution: Path, problem_name: str, options: ExplainOptions, on_progress: OnProgress
) -> Explanation:
    if options.expected and not options.own_input:
        raise UsageError("--expected is the answer to an input of your own. Add --input FILE.")
    workspace = Workspace.current()
    problem = load_problem(workspace.locate(problem_name), workspace)
    sandbox = confine(workspace, [problem])
    with LocalExecutor(default_slots(), sandbox) as executor, sandbox.temporary_folder() as folder:
        session = prepare_session(problem, toolchains_of(workspace), executor, on_progress)
        toolchains = toolchains_of(workspace, options.python)
        program, remark = likeliest_program(solution, session, toolchains)
        require_python(program)
        cases = problem.cases
        if options.own_input:
            cases += own_group(options.own_input, options.expected, session, folder).cases
            if not cases[-1].is_judged:
                raise UsageError(
                    "there is no reference solver here to answer your input. Add --expected FILE."
                )
        found = _Explaining(session, program, folder, options.seconds, on_progress).run(cases)
    return replace(found, remarks=(*filter(None, [remark]), *found.remarks))


class _Explaining:
    def __init__(
        self, session: Session, program: Program, folder: Path, seconds: float, tell: OnProgress
    ) -> None:
        self._session, self._program, self._seconds, self._tell = session, program, seconds, tell
        self._began = time.monotonic()
        self._end = self._began + seconds
        job = Job(
            program, replace(session.rules, shown_lines=SHOWN_LINES), session.problem.cases[-1:]
        )
        self._target = Target(job, Generator.of(session), session.validator, session.solver)
        self._fresh = FreshCases(session, self._target, folder)

    def _step(self, *_: int) -> None:
        total = round(self._end - self._began + 0.49)
        self._tell(min(int(time.monotonic() - self._began), total), total)

    def _after(self, share: float) -> float:
        return min(time.monotonic() + share * self._seconds, self._end)

    def run(self, cases: Sequence[Case]) -> Explanation:
        result = self._judged(cases)
        runs = sum(case.verdict is not Verdict.SKIPPED for case in result.cases)
        if not (failure := result.failure) or failure.verdict is Verdict.JE:
            return Explanation(
                result=result,
                suspects=self._syntax(result),
                runs=runs,
                is_confident=bool(result.compile_error),
            )
        self._end = max(self._end, time.monotonic() + _LEAST_SHARE * self._seconds)
        experiments = Experiments(self._session, Subject(self._program), self._step)
        case, failure = self._smallest(cases, result.case_named(failure.name), failure)
        drawn = list(
            self._fresh.draw(_SEARCHED_FRESH, 0, self._after(_DRAWING_SHARE), planned=False)
        )
        every = list(dict.fromkeys((case, *cases, *drawn)))
        reserved = _CHECKING_SHARE * self._seconds * self._fresh.is_possible
        located = locate(experiments, every, (case, failure), self._end - reserved)
        fix, remarks = self._fix(experiments, located)
        shown = replace(result, groups=(GroupResult(Group("", (case,)), (failure,)),))
        return Explanation(
            result=self._session.with_input_excerpt(shown),
            suspects=with_values(experiments, located.suspects, case),
            is_confident=bool(fix) and len(every) >= _FEW_CASES,
            fix=fix,
            growth=located.growth,
            remarks=(*remarks, *self._remarks(located, len(every))),
            edits=located.edits,
            runs=runs + experiments.runs,
        )

    def _judged(self, cases: Sequence[Case]) -> RunResult:
        """As one group, so that a slow program costs one time-out."""
        groups = [Group("", tuple(cases))]
        return self._session.judge(
            self._program, groups, on_progress=self._step, shown_lines=SHOWN_LINES
        )

    def _syntax(self, result: RunResult) -> tuple[Suspect, ...]:
        cause, source = result.compile_error and result.compile_error.cause, self._program.source
        if not (cause and cause.place):
            return ()
        line, said = cause.place.line, "Python cannot read the program from here on"
        return (
            Suspect(source.entry, line, Evidence.SYNTAX, said, context_of(source.main_text, line)),
        )

    def _smallest(
        self, cases: Sequence[Case], case: Case, failure: CaseResult
    ) -> tuple[Case, CaseResult]:
        """With the same verdict. A slow program would cost a time-out for each try."""
        if failure.verdict is Verdict.TLE or not by_size([case]):
            return case, failure
        end, job = self._after(_SHRINKING_SHARE), self._target.job
        later = by_size(cases[cases.index(case) :])
        quick = replace(
            job.rules.limits,
            cpu_seconds=min(job.rules.limits.cpu_seconds, 0.2 + 2 * failure.cpu_seconds),
        )
        job = replace(job, rules=replace(job.rules, limits=quick))
        smaller = later[: later.index(case)]
        jobs = (replace(job, cases=(other,)) for other in smaller if time.monotonic() < end)
        for other, done in zip(
            smaller, self._session.executor.map(jobs, may_stop_early=True), strict=False
        ):
            if done.cases[0].verdict is failure.verdict:
                case, failure = other, done.cases[0]
                break
        found = Failure(read_whole(case.input), read_whole(case.answer), failure)
        target = replace(self._target, job=replace(job, cases=(case,)))
        shrinking = Shrinking(self._session.executor, target, Recipe("", 0), found)
        shrinking.run((), end - time.monotonic())
        if (best := shrinking.best) is found:
            return case, failure
        name = f"{case.name}, made smaller"
        return self._fresh.kept(best.text, best.answer, name), replace(best.result, name=name)

    def _fix(self, experiments: Experiments, located: Located) -> tuple[Change | None, list[str]]:
        """A repair must also pass inputs that played no part in finding it."""
        if not located.repairs:
            return None, []
        halfway = (time.monotonic() + self._end) / 2
        drawn = list(
            self._fresh.draw(_CHECKED_FRESH, 1, min(halfway, self._after(_CHECKING_SHARE)))
        )
        with contextlib.suppress(TimeoutError):
            for edit in located.repairs:
                if not experiments.first_failure(edit, drawn, self._end):
                    return experiments.subject.change(edit), []
            return None, ["The changes that pass these cases fail on newly generated ones."]
        return None, ["There was no time to try a change on new cases. Give more --seconds."]

    def _remarks(self, located: Located, cases: int) -> list[str]:
        problem, remarks = self._session.problem, []
        if problem.interactive:
            remarks.append("Edits cannot be tried on an interactive problem.")
        elif located.suspects and located.edits and cases < _FEW_CASES:
            remarks.append(
                f"With only {counted(cases, 'case')} to go by, a wrong change can pass. "
                "Add one of your own with --input FILE --expected FILE."
            )
        if not located.is_complete:
            remarks.append("Time ran out before every edit was tried. --seconds gives it more.")
        return remarks
