"""Judge programs on problems, running only what the store does not already hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.store import Store
from judge.classroom.judging.keys import ProblemKeys
from judge.discovery.candidate import Candidate
from judge.engine.executors import JobExecutor
from judge.engine.group_run import GroupRun, combine
from judge.engine.schedule import run_groups
from judge.engine.second_runs import SecondRuns
from judge.engine.second_runs.runs import RunPlan, narrowed
from judge.engine.session import Session
from judge.engine.tasks.toolchain import SelfTest
from judge.errors import JudgeError, UsageError
from judge.hashing import own_source_digest
from judge.languages.installation import installation_digest
from judge.model.program import Language
from judge.model.result import CaseResult, RunResult, SecondRun, Verdict


class _PlanProgress:
    """The progress of judging one program. All students who handed it in share this object."""

    def __init__(self, plan: RunPlan, key: bytes, *, is_first_run: bool) -> None:
        self.plan, self.key, self.is_first_run = plan, key, is_first_run
        self.requests = self.fresh_results = 0
        self.runs: list[GroupRun] = []
        self.unfinished = len(plan.groups)
        self.result: RunResult | None = None


class StoredJudging:
    def __init__(
        self, sessions: Sequence[Session], store: Store, executor: JobExecutor, *, rejudge: bool
    ) -> None:
        self._sessions = {session.problem.name: session for session in sessions}
        judge_digest = own_source_digest()
        self.keys = {name: ProblemKeys(one, judge_digest) for name, one in self._sessions.items()}
        self._store, self._executor, self._rejudge = store, executor, rejudge
        self._progress_of: dict[GroupRun, _PlanProgress] = {}
        self._forgotten: set[bytes] = set()
        self._broken_toolchains: dict[Language, str] = {}
        self._digests: dict[Language, str] = {}
        self._second_runs = SecondRuns(sessions[0].executor, self._judge_again, is_thorough=True)
        self.installations: dict[Language, str] = {}
        """Each toolchain that a first run has used has its digest here."""
        self.executed = self.reused = 0
        """These two count the cases of first runs only."""
        self.compile_seconds = max(session.problem.limits.compile_seconds for session in sessions)
        """This is the longest time that any of the problems allows for compiling."""

    def judge(
        self, requests: Sequence[tuple[str, Candidate]], on_done: Callable[[int], None]
    ) -> list[RunResult | str]:
        """Return the result of each (problem, candidate), or the reason that there is none.

        `on_done` is called with the number of requests that have just been answered.
        """
        plans: list[RunPlan | str] = []
        for problem, candidate in requests:
            try:
                plans.append(self._working(self._plan(problem, candidate)))
            except (JudgeError, UsageError) as error:  # such as a missing compiler
                plans.append(str(error))
        return self._results(plans, on_done, is_first_run=True)

    def second_runs(
        self, failures: Sequence[tuple[str, Candidate, RunResult]]
    ) -> list[tuple[SecondRun, ...] | str]:
        """Return each failure's second runs that matter, or the reason that they are unknown."""
        distinct: dict[tuple[str, str], tuple[RunPlan, RunResult]] = {}
        keys = []
        for problem, candidate, result in failures:
            plan = self._plan(problem, candidate)
            keys.append((problem, plan.program.digest))
            distinct[keys[-1]] = plan, result
        inquiries = self._second_runs.investigate(list(distinct.values()))
        found = {
            key: inquiry.error or inquiry.second_runs
            for key, inquiry in zip(distinct, inquiries, strict=True)
        }
        return [found[key] for key in keys]

    def could_pass(self, failures: Sequence[tuple[str, Candidate, RunResult]]) -> list[bool]:
        """Return for each failure whether some second run passes its first failed case."""
        plans = [
            narrowed(self._plan(name, candidate), result) for name, candidate, result in failures
        ]
        return [
            bool(inquiry.error) or any(run.result for run in inquiry.second_runs)
            for inquiry in self._second_runs.investigate(plans)
        ]

    def _plan(self, problem: str, candidate: Candidate) -> RunPlan:
        session = self._sessions[problem]
        program = session.harnessed(
            session.toolchains.program(candidate.source, candidate.language)
        )
        return RunPlan(session, program, session.rules, session.problem.groups)

    def _working(self, plan: RunPlan) -> RunPlan:
        """Return the plan, or raise `JudgeError` if its toolchain fails on every program."""
        for language in _languages_of(plan):
            if language not in self.installations:
                self.installations[language] = self._digest(language)
                try:
                    plan.session.executor.run(SelfTest(language))
                except JudgeError as error:
                    self._broken_toolchains[language] = str(error)
        if trouble := self._broken_toolchains.get(plan.program.language):
            raise JudgeError(trouble)
        return plan

    def _digest(self, language: Language) -> str:
        if language not in self._digests:
            self._digests[language] = installation_digest(language)
        return self._digests[language]

    def _judge_again(self, plans: Sequence[RunPlan]) -> list[RunResult | str]:
        return self._results(plans, lambda _: None, is_first_run=False)

    def _results(
        self, plans: Sequence[RunPlan | str], on_done: Callable[[int], None], *, is_first_run: bool
    ) -> list[RunResult | str]:
        """Return each plan's result. An error's text in place of a plan is returned as it is."""
        distinct: dict[object, _PlanProgress] = {}
        answers: list[_PlanProgress | str] = []
        for plan in plans:
            if isinstance(plan, str):
                answers.append(plan)
                continue
            problem = plan.session.problem.name
            installed = list(map(self._digest, _languages_of(plan)))
            key = self.keys[problem].of_program(plan.program, plan.rules.allowances, installed)
            new = _PlanProgress(plan, key, is_first_run=is_first_run)
            progress = distinct.setdefault((problem, key, id(plan.groups)), new)
            progress.requests += 1
            answers.append(progress)
        runs = self._group_runs(distinct.values())
        for run in run_groups(runs, self._executor, self._keep, run_ahead=False):
            progress = self._progress_of.pop(run)
            progress.unfinished -= 1
            if not progress.unfinished:
                self._finish(progress)
                on_done(progress.requests)
        self._store.commit()
        return [answer if isinstance(answer, str) else answer.result or "" for answer in answers]

    def _group_runs(self, all_progress: Iterable[_PlanProgress]) -> Iterator[GroupRun]:
        for progress in all_progress:
            plan, key = progress.plan, progress.key
            if self._rejudge and key not in self._forgotten:
                self._forgotten.add(key)
                self._store.forget(key)
            stored, error = self._store.results(key), self._store.compile_error(key)
            case_keys = self.keys[plan.session.problem.name].cases
            for group in plan.groups:
                run = GroupRun(plan.program, plan.rules, group)
                for index, case in enumerate(group.cases):
                    if known := stored.get(case_keys[case.name]):
                        run.record(index, replace(known, name=case.name))
                if error:
                    run.reject(error)
                progress.runs.append(run)
                self._progress_of[run] = progress
                yield run

    def _keep(self, run: GroupRun, index: int, result: CaseResult) -> None:
        progress = self._progress_of[run]
        if progress.is_first_run:
            self.executed += 1
        progress.fresh_results += 1
        if result.verdict is not Verdict.JE:
            case_key = self.keys[progress.plan.session.problem.name].cases[result.name]
            self._store.add_result(progress.key, case_key, result)

    def _finish(self, progress: _PlanProgress) -> None:
        session, runs, progress.runs = progress.plan.session, progress.runs, []
        result = progress.result = session.with_input_excerpt(combine(session.problem, runs))
        if result.compile_error:
            self._store.add_compile_error(progress.key, result.compile_error)
        if progress.is_first_run:
            judged = sum(case.verdict is not Verdict.SKIPPED for case in result.cases)
            self.reused += max(judged * progress.requests - progress.fresh_results, 0)


def _languages_of(plan: RunPlan) -> list[Language]:
    return [plan.program.language, *(tool.program.language for tool in plan.rules.checkers)]
