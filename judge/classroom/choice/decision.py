"""Decide whether a judged hand-in gets a final score on one problem, or gets flags.

A person decides if the leaders differ, or if a rival earns more. The better result never wins by
itself. `selection.py` says what leaders and rivals are.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.choice.candidates import FlaggedFiles, flagged
from judge.classroom.choice.misreading import misread_encodings, missed_files, other_versions
from judge.classroom.choice.selection import Selection
from judge.classroom.choice.tricks import flags_of_tricks
from judge.classroom.choice.unjudged_files import unjudged_files
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_main, is_set_aside
from judge.discovery.ranking import MAX_CANDIDATES, distinct
from judge.model.result import RunResult, SecondRun, is_more
from judge.report.as_json import points

_MAX_FLAGS = 5


class Decision(Struct, frozen=True):
    leaders: list[Candidate]
    judged: list[tuple[Candidate, RunResult]]
    """The leaders come first."""
    flags: list[FlaggedFiles]
    error: str | None
    second_runs: tuple[SecondRun, ...]
    rival_scores: tuple[float, ...]
    """`Work.rival_scores` explains these."""
    programs: list[Candidate]
    """These candidates could be for this problem, whether or not they had to be judged."""


def decide(selection: Selection, problem: str) -> Decision:
    """Before anything is judged, the decision has only the flags that no result could remove."""
    return _Decider(selection, problem).decision()


class _Decider:
    def __init__(self, selection: Selection, problem: str) -> None:
        self._selection, self._problem = selection, problem
        self._found, self._clues = selection.by_problem[problem], selection.clues
        self._exercise = selection.exercises.get(problem)
        self._runs_of = selection.second_runs[problem]
        self._leaders, self._rivals = selection.leaders(problem), selection.rivals(problem)
        self._leader = next(iter(self._leaders), None)
        self._outcomes = [
            (one, selection.outcome(problem, one)) for one in (*self._leaders, *self._rivals)
        ]
        self._judged = [(one, r) for one, r in self._outcomes if isinstance(r, RunResult)]
        self._leading_results = [result for one, result in self._judged if one in self._leaders]

    def decision(self) -> Decision:
        error = self._error()
        flags = []
        if not error:
            flags = [*_briefly(list(self._flags())), *self._forbidden_uses(), *self._tricks()]
        second_runs, rival_scores = self._second_runs()
        return Decision(
            self._leaders, self._judged, flags, error, second_runs, rival_scores, self._programs()
        )

    def _error(self) -> str | None:
        errors = [self._found.discovery.error]
        errors += (outcome for _, outcome in self._outcomes if isinstance(outcome, str))
        errors += (str(r.failure.message) for _, r in self._judged if r.failure and r.score is None)
        return next(filter(None, errors), self._selection.second_run_errors.get(self._problem))

    def _programs(self) -> list[Candidate]:
        others = (
            candidate
            for candidate in self._found.discovery.candidates
            if (candidate.is_program or candidate.reads_input) and not candidate.is_test
        )
        own = [
            candidate
            for candidate in distinct([*self._leaders, *self._rivals, *others])
            if not self._clues.names.is_for_another(candidate.entry, self._problem)
        ]
        return own[: 2 * MAX_CANDIDATES]

    def _second_runs(self) -> tuple[tuple[SecondRun, ...], tuple[float, ...]]:
        """Return the second runs that matter, and the rival scores.

        A run keeps its result only if every leader can earn as much. A higher score depends on
        which program is meant, so it is a rival score, about which a person is asked.
        """
        assured, runs, rival_scores = self._assured_score(), [], []
        for candidate, _ in self._judged:
            for run in self._runs_of.get(candidate.label, ()):
                if not run.result:
                    if candidate in self._leaders:
                        runs.append(run)
                elif not self._may_be_for_problem(candidate, run.result):
                    continue
                elif is_more(run.result.score, assured):
                    label, score = self._found.label(candidate), run.result.score or 0
                    earned = f"{label} would earn {points(score)}, if that file is meant"
                    runs.append(
                        SecondRun(run.obstacles, None, (earned, *run.details), (label, *run.causes))
                    )
                    rival_scores.append(score)
                elif candidate == self._leader:
                    result = replace(run.result, submission=self._found.item(candidate).name)
                    runs.append(replace(run, result=result))
        return tuple(runs), tuple(rival_scores)

    def _assured_score(self) -> float:
        """Return the score that every leader reaches in its best run."""
        best_scores = []
        for candidate, result in self._judged:
            if candidate in self._leaders:
                again = (run.result for run in self._runs_of.get(candidate.label, ()))
                best_scores.append(max(one.score or 0 for one in (result, *again) if one))
        return min(best_scores, default=0)

    def _forbidden_uses(self) -> Iterator[FlaggedFiles]:
        if self._exercise:
            results = {candidate.label: result for candidate, result in self._judged}
            pairs = [(one, results.get(one.label)) for one in self._leaders[:MAX_CANDIDATES]]
            yield from self._exercise.forbidden_uses(self._found, pairs)

    def _tricks(self) -> Iterator[FlaggedFiles]:
        for candidate, result in self._judged:
            if candidate in self._leaders:
                again = (run.result for run in self._runs_of.get(candidate.label, ()))
                yield from flags_of_tricks(self._found, candidate, [result, *filter(None, again)])

    def _flags(self) -> Iterator[FlaggedFiles]:
        found = self._found
        if found.chosen and not self._leader:
            label = f"{found.chosen[0].name} {found.chosen_variation}".strip()
            yield flagged(FlagKind.CHOSEN_FILE_IS_NO_PROGRAM, *found.chosen, file=label)
        yield from self._too_many(self._leaders)
        if better := self._better_candidates():
            yield self._differing_scores(better)
        if found.chosen:
            for candidate, result in self._judged:
                yield from self._code_in_document(candidate, result)
            yield from self._low_results_of_exercise()
        else:
            yield from self._flags_without_choice(has_better=bool(better))

    def _flags_without_choice(self, *, has_better: bool) -> Iterator[FlaggedFiles]:
        """Yield the flags that a person would settle by choosing a file."""
        found, leader, exercise = self._found, self._leader, self._exercise
        may_be_meant = partial(self._selection.may_be_meant, self._problem)
        foreign = list(exercise.unimportable(found, may_be_meant)) if exercise else []
        unjudged = [*unjudged_files(found, self._problem, self._clues, leader), *foreign]
        if leader:
            yield from self._later_attempts(leader, unjudged)
            yield from self._unused_named_files(leader)
            if all(result.has_full_score for result in self._leading_results):
                return
        elif not foreign and not self._has_anything():
            yield flagged(FlagKind.NO_SOURCE_FILE, *found.uploads.files)
        yield from unjudged
        if exercise and not (leader or has_better):
            yield from exercise.unclaimed(found)
        yield from self._flags_of_low_score()

    def _flags_of_low_score(self) -> Iterator[FlaggedFiles]:
        yield from self._too_many(self._rivals)
        yield from self._low_results_of_exercise()
        for candidate, result in self._judged:
            is_attempt = candidate.is_program if candidate.source.driver else candidate.reads_input
            if candidate in self._leaders or (is_attempt and not candidate.is_fallback):
                yield from missed_files(self._found, candidate, result)
            yield from self._code_in_document(candidate, result)
            yield from misread_encodings(self._found, candidate, result)
            if result.score and self._also_earns_elsewhere(candidate):
                yield self._found.flag(candidate, FlagKind.EARNS_ON_SEVERAL_PROBLEMS)
        for candidate in self._leaders:
            yield from other_versions(self._found, candidate, [one for one, _ in self._judged])

    def _low_results_of_exercise(self) -> Iterator[FlaggedFiles]:
        if self._exercise:
            yield from self._exercise.flags_of_low_results(self._found, self._leaders, self._judged)

    def _too_many(self, candidates: Sequence[Candidate]) -> Iterator[FlaggedFiles]:
        if (count := len(candidates)) > MAX_CANDIDATES:
            items = map(self._found.item, candidates)
            yield flagged(FlagKind.TOO_MANY_CANDIDATES, *items, count=count, limit=MAX_CANDIDATES)

    def _better_candidates(self) -> list[Candidate]:
        """Return the candidates that earn more than the worst leader."""
        least = min((result.score or 0 for result in self._leading_results), default=0)
        return [
            candidate
            for candidate, result in self._judged
            if is_more(result.score, least)
            and self._may_be_for_problem(candidate, result)
            and not self._is_like_second_run(candidate, result)
        ]

    def _may_be_for_problem(self, candidate: Candidate, result: RunResult) -> bool:
        """False for another problem's file that earns points here only by chance."""
        is_for_another = self._clues.names.is_for_another(candidate.entry, self._problem)
        return not is_for_another or result.fits_problem

    def _is_like_second_run(self, rival: Candidate, result: RunResult) -> bool:
        """Return whether the rival is the leader's file in another language, and adds nothing.

        It adds nothing if a second run of the leader earns as much.
        """
        leader = self._leader
        if not leader or rival.entry != leader.entry or rival.language == leader.language:
            return False
        runs = self._runs_of.get(leader.label, ())
        return any(run.result and not is_more(result.score, run.result.score) for run in runs)

    def _differing_scores(self, better: Sequence[Candidate]) -> FlaggedFiles:
        found = self._found
        shown = [(one, r) for one, r in self._judged if one in self._leaders or one in better]
        scores = (
            Flag.of(FlagKind.SCORE_OF_FILE, file=found.label(one), score=points(result.score))
            for one, result in shown
        )
        kind = FlagKind.CANDIDATES_DIFFER if self._leader else FlagKind.NO_FILE_IS_NAMED
        return FlaggedFiles(Flag.of(kind, *scores), tuple(found.item(one) for one, _ in shown))

    def _has_anything(self) -> bool:
        """Return whether the hand-in has a leader or an unjudged file, for any problem."""
        return any(
            self._selection.leaders(problem)
            or any(unjudged_files(found, problem, self._clues, None))
            for problem, found in self._selection.by_problem.items()
        )

    def _later_attempts(
        self, leader: Candidate, unjudged: Sequence[FlaggedFiles]
    ) -> Iterator[FlaggedFiles]:
        """Flag the unjudged files that came after the leader, even if it earns full marks."""
        attempt = self._found.item(leader).attempt
        for one in unjudged:
            if any(item.submitted_at and item.attempt > attempt for item in one.files):
                yield FlaggedFiles(Flag.of(FlagKind.FROM_LATER_ATTEMPT, one.flag), one.files)

    def _unused_named_files(self, leader: Candidate) -> Iterator[FlaggedFiles]:
        """Flag an unused source that has the problem's name, even if the leader earns all."""
        found, names, problem = self._found, self._clues.names, self._problem
        is_apt = names.problem_of(leader.entry) == problem or is_main(leader.entry)
        if (is_apt and not is_set_aside(leader.entry)) or names.is_exactly(leader.entry, problem):
            return
        item = found.item(leader)
        starters = {one.entry for one in found.discovery.candidates if one.is_starter}
        for name, other in found.folder.items.items():
            if (
                self._clues.is_source(name)
                and names.is_exactly(name, problem)
                and not is_set_aside(name)
                and name not in (*leader.uses, *starters)
                and other.attempt >= item.attempt
            ):
                kind = FlagKind.NAMED_FILE_IS_UNUSED
                yield flagged(kind, other, item, file=item.name, other=other.name)

    def _code_in_document(self, candidate: Candidate, result: RunResult) -> Iterator[FlaggedFiles]:
        """Flag code that fails only because it stands within a notebook, RTF or a web page."""
        item = self._found.item(candidate)
        is_document = candidate.source.main_text.lstrip().startswith((b"{", b"<"))
        is_no_source = result.compile_error and not self._clues.is_source(item.name)
        if not result.score and (is_document or is_no_source):
            yield flagged(FlagKind.CODE_IN_DOCUMENT, item, file=item.name)

    def _also_earns_elsewhere(self, candidate: Candidate) -> bool:
        """Return whether this leader is named after no problem, and earns points on another too."""
        selection, problem = self._selection, self._problem
        others = [other for other in selection.by_problem if other != problem]
        is_unnamed = not self._clues.names.problem_of(candidate.entry)
        if not (others and is_unnamed and candidate in self._leaders):
            return False
        outcomes = (selection.outcome(other, candidate, problem) for other in others)
        results = (outcome for outcome in outcomes if isinstance(outcome, RunResult))
        earns = any(result.score and result.fits_problem for result in results)
        return earns and not selection.is_claimed(problem, candidate)


def _briefly(flags: Sequence[FlaggedFiles]) -> list[FlaggedFiles]:
    """Drop each flag whose files are all flagged already, and cut a long list."""
    kept, seen = list[FlaggedFiles](), set[str]()
    for one in flags:
        if not kept or not seen.issuperset(item.path for item in one.files):
            kept.append(one)
            seen.update(item.path for item in one.files)
    if rest := kept[_MAX_FLAGS:]:
        files = (item for one in rest for item in one.files)
        keys = tuple(one.flag.key for one in rest)
        kept[_MAX_FLAGS:] = [flagged(FlagKind.MORE_FLAGS, *files, count=len(rest), keys=keys)]
    return kept
