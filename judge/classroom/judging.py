"""Judge every student's sources, running only what the store does not already hold."""

import hashlib
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge import __version__
from judge.classroom.records import Student
from judge.classroom.store import Store
from judge.engine.job import JobExecutor
from judge.engine.schedule import Lane, combine, run_lanes
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_data
from judge.formats.manifest import digest
from judge.model import CaseResult, Program, Verdict


class Setup:
    """A problem's session, with the hashes that name its cases and its way of judging."""

    def __init__(self, session: Session) -> None:
        self.session, standard = session, session.standard
        self.case_keys = {
            case.name: _hash(
                *(digest(read_data(path, raw=case.is_raw)) for path in (case.input, case.answer)),
                *(case.comparison, case.arguments, case.checker_arguments),
            )
            for case in session.problem.cases
        }
        self.key = _hash(
            __version__,
            replace(standard, checker=None),
            standard.checker and standard.checker.digest,
            session.executor.confinement.is_full,
        )
        points = [replace(group, cases=()) for group in session.problem.groups]
        self.fingerprint = _hash(self.key, self.case_keys, points).hex()


class _Trial:
    """One program on one problem, for all the students who handed in just that."""

    def __init__(self, setup: Setup, program: Program) -> None:
        self.setup, self.program = setup, program
        limits = setup.session.standard.limits.for_language(program.language)
        self.key = _hash(setup.key, program.digest, limits)
        self.students: list[Student] = []
        self.lanes: list[Lane] = []
        self.unfinished = len(setup.session.problem.groups)


class ClassJudging:
    def __init__(
        self, setups: Sequence[Setup], students: Sequence[Student], store: Store, *, rejudge: bool
    ) -> None:
        self._setups, self._store, self._rejudge = setups, store, rejudge
        self._trial_of: dict[Lane, _Trial] = {}
        self._fresh: dict[Lane, int] = {}
        self.executed = self.reused = 0
        self._all_trials = self._trials(students)

    @property
    def programs(self) -> list[Program]:
        return [trial.program for trial in self._all_trials]

    def run(self, executor: JobExecutor, on_progress: OnProgress) -> None:
        """Fill in each student's results and errors."""
        trials, done = self._all_trials, 0
        for lane in run_lanes(self._lanes(trials), executor, self._keep, share_lanes=False):
            trial = self._trial_of.pop(lane)
            trial.unfinished -= 1
            if not trial.unfinished:
                self._finish(trial)
                done += 1
                on_progress(done, len(trials))
        self._store.commit()

    def _trials(self, students: Sequence[Student]) -> list[_Trial]:
        trials: dict[tuple[str, str], _Trial] = {}
        for setup in self._setups:
            name = setup.session.problem.name
            for student in students:
                if name not in student.sources:
                    continue
                try:
                    program = setup.session.toolchains.program(student.sources[name])
                except (JudgeError, UsageError) as error:  # such as a missing compiler
                    student.errors[name] = str(error)
                    continue
                trial = trials.setdefault((name, program.digest), _Trial(setup, program))
                trial.students.append(student)
        return list(trials.values())

    def _lanes(self, trials: list[_Trial]) -> Iterator[Lane]:
        for trial in trials:
            if self._rejudge:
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
        result = session.with_input_excerpt(combine(session.problem, lanes))
        if result.compile_error:
            self._store.add_compile_error(trial.key, result.compile_error)
        judged = sum(case.verdict is not Verdict.SKIPPED for case in result.cases)
        fresh = sum(self._fresh.pop(lane, 0) for lane in lanes)
        self.reused += max(judged * len(trial.students) - fresh, 0)
        name = session.problem.name
        for student in trial.students:
            student.results[name] = replace(result, submission=student.sources[name].name)
            if result.failure and result.verdict is Verdict.JE:
                student.errors[name] = str(result.failure.message)


def _hash(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()[:16]
