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


class _Submission:
    """One plan, for all who handed in just that program."""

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
        self._submission_of: dict[GroupRun, _Submission] = {}
        self._forgotten: set[bytes] = set()
        self._troubles: dict[Language, str] = {}
        self._digests: dict[Language, str] = {}
        self._second_runs = SecondRuns(sessions[0].executor, self._judge_again, is_thorough=True)
        self.installations: dict[Language, str] = {}
        """The digests of the toolchains of first runs."""
        self.executed = self.reused = 0
        """Cases of first runs."""
        self.compile_seconds = max(session.problem.limits.compile_seconds for session in sessions)
        """The most that any problem allows."""

    def judge(
        self, requests: Sequence[tuple[str, Candidate]], on_done: Callable[[int], None]
    ) -> list[RunResult | str]:
        """For each (problem, reading) its result, or why there is none.

        `on_done` is told of so many more requests at a time.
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
        """For each (problem, reading, its result) those that matter, or why they are not known."""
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
        """Whether some second run passes the first case that each failed. This is far quicker."""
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
        """Raises JudgeError if the program's toolchain fails whatever it is given."""
        for language in _languages_of(plan):
            if language not in self.installations:
                self.installations[language] = self._digest(language)
                try:
                    plan.session.executor.run(SelfTest(language))
                except JudgeError as error:
                    self._troubles[language] = str(error)
        if trouble := self._troubles.get(plan.program.language):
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
        """A text in place of a plan is passed through."""
        distinct: dict[object, _Submission] = {}
        answers: list[_Submission | str] = []
        for plan in plans:
            if isinstance(plan, str):
                answers.append(plan)
                continue
            problem = plan.session.problem.name
            installed = list(map(self._digest, _languages_of(plan)))
            key = self.keys[problem].of_program(plan.program, plan.rules.allowances, installed)
            new = _Submission(plan, key, is_first_run=is_first_run)
            submission = distinct.setdefault((problem, key, id(plan.groups)), new)
            submission.requests += 1
            answers.append(submission)
        runs = self._group_runs(distinct.values())
        for run in run_groups(runs, self._executor, self._keep, run_ahead=False):
            submission = self._submission_of.pop(run)
            submission.unfinished -= 1
            if not submission.unfinished:
                self._finish(submission)
                on_done(submission.requests)
        self._store.commit()
        return [answer if isinstance(answer, str) else answer.result or "" for answer in answers]

    def _group_runs(self, submissions: Iterable[_Submission]) -> Iterator[GroupRun]:
        for submission in submissions:
            plan, key = submission.plan, submission.key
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
                submission.runs.append(run)
                self._submission_of[run] = submission
                yield run

    def _keep(self, run: GroupRun, index: int, result: CaseResult) -> None:
        submission = self._submission_of[run]
        if submission.is_first_run:
            self.executed += 1
        submission.fresh_results += 1
        if result.verdict is not Verdict.JE:
            case_key = self.keys[submission.plan.session.problem.name].cases[result.name]
            self._store.add_result(submission.key, case_key, result)

    def _finish(self, submission: _Submission) -> None:
        session, runs, submission.runs = submission.plan.session, submission.runs, []
        result = submission.result = session.with_input_excerpt(combine(session.problem, runs))
        if result.compile_error:
            self._store.add_compile_error(submission.key, result.compile_error)
        if submission.is_first_run:
            judged = sum(case.verdict is not Verdict.SKIPPED for case in result.cases)
            self.reused += max(judged * submission.requests - submission.fresh_results, 0)


def _languages_of(plan: RunPlan) -> list[Language]:
    return [plan.program.language, *(tool.program.language for tool in plan.rules.checkers)]
