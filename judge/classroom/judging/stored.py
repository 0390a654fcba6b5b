"""Judge programs on problems, running only what the store does not already hold."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from judge import __version__
from judge.classroom.gradebook.store import Store
from judge.engine.job import JobExecutor
from judge.engine.schedule import GroupRun, combine, run_groups
from judge.engine.session import Session
from judge.engine.worker import Worker
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_data
from judge.formats.manifest import digest
from judge.languages.compiled import require_working_toolchain
from judge.languages.installation import installation_digest
from judge.languages.reading import Reading
from judge.model.program import Language, Program
from judge.model.result import CaseResult, RunResult, Verdict


class Setup:
    """A problem's session, with the hashes that name its cases and its way of judging."""

    def __init__(self, session: Session) -> None:
        self.session, rules = session, session.rules
        self.case_keys = {
            case.name: _hash(
                *(digest(read_data(path, raw=case.is_raw)) for path in (case.input, case.answer)),
                *(case.comparison, case.arguments, case.checker_arguments, case.score_rule),
            )
            for case in session.problem.cases
        }
        checker = rules.checker
        judged_by = replace(rules, checker=None), checker and checker.source.files
        points = [replace(group, cases=()) for group in session.problem.groups]
        self.fingerprint = _hash(judged_by, self.case_keys, points).hex()
        self.key = _hash(__version__, judged_by, session.executor.sandbox.is_full)


class _StoredRun:
    """One program on one problem, for all who handed in just that."""

    def __init__(self, setup: Setup, program: Program, key: bytes) -> None:
        self.setup, self.program, self.key = setup, program, key
        self.requests = 0
        self.runs: list[GroupRun] = []
        self.unfinished = len(setup.session.problem.groups)
        self.result: RunResult | None = None


class StoredJudging:
    def __init__(
        self, setups: Sequence[Setup], store: Store, executor: JobExecutor, *, rejudge: bool
    ) -> None:
        self._setups = {setup.session.problem.name: setup for setup in setups}
        self._store, self._executor, self._rejudge = store, executor, rejudge
        self._stored_run_of: dict[GroupRun, _StoredRun] = {}
        self._fresh: dict[GroupRun, int] = {}
        self._forgotten: set[bytes] = set()
        self._troubles: dict[Language, str | None] = {}
        self.installations: dict[Language, str] = {}
        self.executed = self.reused = 0

    def judge(
        self, requests: Sequence[tuple[str, Reading]], on_done: Callable[[int], None]
    ) -> list[RunResult | str]:
        """For each (problem, reading) its result, or why there is none.

        `on_done` is told of so many more requests at a time.
        """
        stored_runs: dict[tuple[str, str], _StoredRun] = {}
        answers: list[_StoredRun | str] = []
        for problem, reading in requests:
            setup = self._setups[problem]
            try:
                program = setup.session.toolchains.program(reading.source, reading.language)
                if (problem, program.digest) not in stored_runs:
                    stored_runs[problem, program.digest] = self._stored_run(setup, program)
            except (JudgeError, UsageError) as error:  # such as a missing compiler
                answers.append(str(error))
                continue
            answers.append(stored_run := stored_runs[problem, program.digest])
            stored_run.requests += 1
        runs = self._group_runs(list(stored_runs.values()))
        for run in run_groups(runs, self._executor, self._keep, run_ahead=False):
            stored_run = self._stored_run_of.pop(run)
            stored_run.unfinished -= 1
            if not stored_run.unfinished:
                self._finish(stored_run)
                on_done(stored_run.requests)
        self._store.commit()
        return [answer if isinstance(answer, str) else answer.result or "" for answer in answers]

    def _stored_run(self, setup: Setup, program: Program) -> _StoredRun:
        session, rules = setup.session, setup.session.rules
        languages = [tool.language for tool in (program, rules.checker) if tool]
        for language in languages:
            if language not in self.installations:
                self.installations[language] = installation_digest(language)
                work = session.executor.call(partial(_trouble_with, language))
                self._troubles[language] = work.result()
        if trouble := self._troubles[program.language]:
            raise JudgeError(trouble)
        limits = rules.limits.for_language(program.language)
        installed = [self.installations[language] for language in languages]
        return _StoredRun(setup, program, _hash(setup.key, program.digest, limits, installed))

    def _group_runs(self, stored_runs: list[_StoredRun]) -> Iterator[GroupRun]:
        for stored_run in stored_runs:
            if self._rejudge and stored_run.key not in self._forgotten:
                self._forgotten.add(stored_run.key)
                self._store.forget(stored_run.key)
            stored, error = (
                self._store.results(stored_run.key),
                self._store.compile_error(stored_run.key),
            )
            session, keys = stored_run.setup.session, stored_run.setup.case_keys
            for group in session.problem.groups:
                run = GroupRun(stored_run.program, session.rules, group)
                for index, case in enumerate(group.cases):
                    if known := stored.get(keys[case.name]):
                        run.record(index, replace(known, name=case.name))
                if error:
                    run.reject(error)
                stored_run.runs.append(run)
                self._stored_run_of[run] = stored_run
                yield run

    def _keep(self, run: GroupRun, index: int, result: CaseResult) -> None:
        self.executed += 1
        self._fresh[run] = self._fresh.get(run, 0) + 1
        if result.verdict is not Verdict.JE:
            stored_run = self._stored_run_of[run]
            self._store.add_result(stored_run.key, stored_run.setup.case_keys[result.name], result)

    def _finish(self, stored_run: _StoredRun) -> None:
        session, runs, stored_run.runs = stored_run.setup.session, stored_run.runs, []
        result = stored_run.result = session.with_input_excerpt(combine(session.problem, runs))
        if result.compile_error:
            self._store.add_compile_error(stored_run.key, result.compile_error)
        judged = sum(case.verdict is not Verdict.SKIPPED for case in result.cases)
        fresh = sum(self._fresh.pop(run, 0) for run in runs)
        self.reused += max(judged * stored_run.requests - fresh, 0)


def _trouble_with(language: Language, worker: Worker) -> str | None:
    """A runtime that does not start would look like everybody's crash."""
    if language.is_python:  # compiling a program has run the interpreter
        return None
    try:
        runners = (worker.runner(role, language) for role in ("compiler", "submission"))
        require_working_toolchain(language, *runners)
    except JudgeError as error:
        return str(error)
    return None


def _hash(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()[:16]
