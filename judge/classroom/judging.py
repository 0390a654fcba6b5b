"""Judge programs on problems, running only what the store does not already hold."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from judge import __version__
from judge.classroom.store import Store
from judge.engine.job import JobExecutor
from judge.engine.schedule import Lane, combine, run_lanes
from judge.engine.session import Session
from judge.engine.station import Station
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_data
from judge.formats.manifest import digest
from judge.languages.compiled import require_working_toolchain
from judge.languages.installation import installation_digest
from judge.languages.reading import Reading
from judge.model import CaseResult, Language, Program, RunResult, Verdict


class Setup:
    """A problem's session, with the hashes that name its cases and its way of judging."""

    def __init__(self, session: Session) -> None:
        self.session, standard = session, session.standard
        self.case_keys = {
            case.name: _hash(
                *(digest(read_data(path, raw=case.is_raw)) for path in (case.input, case.answer)),
                *(case.comparison, case.arguments, case.checker_arguments, case.score_rule),
            )
            for case in session.problem.cases
        }
        checker = standard.checker
        rules = replace(standard, checker=None), checker and checker.source.files
        points = [replace(group, cases=()) for group in session.problem.groups]
        self.fingerprint = _hash(rules, self.case_keys, points).hex()
        self.key = _hash(__version__, rules, session.executor.confinement.is_full)


class _Trial:
    """One program on one problem, for all who handed in just that."""

    def __init__(self, setup: Setup, program: Program, key: bytes) -> None:
        self.setup, self.program, self.key = setup, program, key
        self.requests = 0
        self.lanes: list[Lane] = []
        self.unfinished = len(setup.session.problem.groups)
        self.result: RunResult | None = None


class StoredJudging:
    def __init__(
        self, setups: Sequence[Setup], store: Store, executor: JobExecutor, *, rejudge: bool
    ) -> None:
        self._setups = {setup.session.problem.name: setup for setup in setups}
        self._store, self._executor, self._rejudge = store, executor, rejudge
        self._trial_of: dict[Lane, _Trial] = {}
        self._fresh: dict[Lane, int] = {}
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
        trials: dict[tuple[str, str], _Trial] = {}
        answers: list[_Trial | str] = []
        for problem, reading in requests:
            setup = self._setups[problem]
            try:
                program = setup.session.toolchains.program(reading.source, reading.language)
                if (problem, program.digest) not in trials:
                    trials[problem, program.digest] = self._trial(setup, program)
            except (JudgeError, UsageError) as error:  # such as a missing compiler
                answers.append(str(error))
                continue
            answers.append(trial := trials[problem, program.digest])
            trial.requests += 1
        lanes = self._lanes(list(trials.values()))
        for lane in run_lanes(lanes, self._executor, self._keep, share_lanes=False):
            trial = self._trial_of.pop(lane)
            trial.unfinished -= 1
            if not trial.unfinished:
                self._finish(trial)
                on_done(trial.requests)
        self._store.commit()
        return [answer if isinstance(answer, str) else answer.result or "" for answer in answers]

    def _trial(self, setup: Setup, program: Program) -> _Trial:
        session, standard = setup.session, setup.session.standard
        languages = [tool.language for tool in (program, standard.checker) if tool]
        for language in languages:
            if language not in self.installations:
                self.installations[language] = installation_digest(language)
                work = session.executor.call(partial(_trouble_with, language))
                self._troubles[language] = work.result()
        if trouble := self._troubles[program.language]:
            raise JudgeError(trouble)
        limits = standard.limits.for_language(program.language)
        installed = [self.installations[language] for language in languages]
        return _Trial(setup, program, _hash(setup.key, program.digest, limits, installed))

    def _lanes(self, trials: list[_Trial]) -> Iterator[Lane]:
        for trial in trials:
            if self._rejudge and trial.key not in self._forgotten:
                self._forgotten.add(trial.key)
                self._store.forget(trial.key)
            stored, error = self._store.results(trial.key), self._store.compile_error(trial.key)
            session, keys = trial.setup.session, trial.setup.case_keys
            for group in session.problem.groups:
                lane = Lane(trial.program, session.standard, group)
                for index, case in enumerate(group.cases):
                    if known := stored.get(keys[case.name]):
                        lane.record(index, replace(known, name=case.name))
                if error:
                    lane.reject(error)
                trial.lanes.append(lane)
                self._trial_of[lane] = trial
                yield lane

    def _keep(self, lane: Lane, index: int, result: CaseResult) -> None:
        self.executed += 1
        self._fresh[lane] = self._fresh.get(lane, 0) + 1
        if result.verdict is not Verdict.JE:
            trial = self._trial_of[lane]
            self._store.add_result(trial.key, trial.setup.case_keys[result.name], result)

    def _finish(self, trial: _Trial) -> None:
        session, lanes, trial.lanes = trial.setup.session, trial.lanes, []
        result = trial.result = session.with_input_excerpt(combine(session.problem, lanes))
        if result.compile_error:
            self._store.add_compile_error(trial.key, result.compile_error)
        judged = sum(case.verdict is not Verdict.SKIPPED for case in result.cases)
        fresh = sum(self._fresh.pop(lane, 0) for lane in lanes)
        self.reused += max(judged * trial.requests - fresh, 0)


def _trouble_with(language: Language, station: Station) -> str | None:
    """A runtime that does not start would look like everybody's crash."""
    if language.is_python:  # compiling a program has run the interpreter
        return None
    try:
        runners = (station.runner(role, language) for role in ("compiler", "submission"))
        require_working_toolchain(language, *runners)
    except JudgeError as error:
        return str(error)
    return None


def _hash(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()[:16]
