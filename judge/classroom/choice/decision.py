"""Judge a hand-in's readings until its grade no longer depends on a choice of ours.

The readings that the evidence points to *lead*. If they differ, a person decides. If they agree on
less than full marks, their *rivals* are judged too: any that does better needs a person, and so
never wins by itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates
from judge.classroom.choice.exercise import Exercise
from judge.classroom.choice.misreading import misreadings
from judge.classroom.choice.second_runs import second_runs_that_count
from judge.classroom.choice.unused import Flag, missed_files, other_versions, unjudged_files
from judge.classroom.intake.hand_in import Clues
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_main, is_set_aside, is_version_of, series_of
from judge.discovery.ranking import MAX_CANDIDATES, distinct, likeliest
from judge.model.result import RunResult, SecondRun, is_more
from judge.report.as_json import points

_MAX_DOUBTS = 5
_FULL = 2

Outcome = RunResult | str
"""A result, or why the judge could give none."""


class Decision(Struct, frozen=True):
    leading: list[Candidate]
    judged: list[tuple[Candidate, RunResult]]
    """The leading ones first."""
    doubts: list[Flag]
    error: str | None
    second_runs: tuple[SecondRun, ...]
    programs: list[Candidate]
    """Those that could be for this problem, whether or not they had to be judged."""


class Choice:
    """One hand-in, on all problems at once: a file that solves one is no attempt at another."""

    def __init__(
        self, candidates: Mapping[str, Candidates], clues: Clues, exercises: Mapping[str, Exercise]
    ) -> None:
        self.candidates = {
            problem: exercises[problem].adapted(found) if problem in exercises else found
            for problem, found in candidates.items()
        }
        self._clues, self._names, self._exercises = clues, clues.names, exercises
        self._outcomes: dict[tuple[str, int, str], Outcome] = {}
        self._second_runs: dict[str, dict[str, tuple[SecondRun, ...]]] = defaultdict(dict)
        """By problem, and by a reading's label."""
        self._errors: dict[str, str] = {}
        """By problem, why a second run could not be judged."""

    def wanted(self) -> list[tuple[str, Candidate]]:
        """What to judge next, for which problem. Once that is nothing, `decide` is final."""
        for readings_for in (self._leading, self._rivals):
            if wanted := [
                (problem, reading)
                for problem, found in self.candidates.items()
                for reading in readings_for(problem)[:MAX_CANDIDATES]
                if not found.assembly.error and self._outcome(problem, reading) is None
            ]:
                return wanted
        return []

    def record(self, problem: str, reading: Candidate, outcome: Outcome) -> None:
        found = self.candidates[problem]
        if isinstance(outcome, RunResult):
            outcome = replace(outcome, submission=found.item(reading).name)
        self._outcomes[problem, id(found.item(reading)), reading.variation] = outcome

    def failing_leaders(self) -> Iterator[tuple[str, Candidate, RunResult]]:
        """Ask once nothing more is wanted."""
        for problem in self.candidates:
            yield from self._failing(problem, self._leading(problem))

    def failing_rivals(self) -> Iterator[tuple[str, Candidate, RunResult]]:
        """Where there are too many to judge, a person is asked in any case."""
        for problem in self.candidates:
            if len(rivals := self._rivals(problem)) <= MAX_CANDIDATES:
                yield from self._failing(problem, rivals)

    def _failing(
        self, problem: str, readings: Sequence[Candidate]
    ) -> Iterator[tuple[str, Candidate, RunResult]]:
        for reading in readings:
            result = self._outcome(problem, reading)
            if not isinstance(result, RunResult) or result.score is None:
                continue
            if not result.has_full_score:
                yield problem, reading, result

    def record_second_runs(
        self, problem: str, reading: Candidate, runs: tuple[SecondRun, ...] | str
    ) -> None:
        if isinstance(runs, str):
            self._errors[problem] = runs
        else:
            self._second_runs[problem][reading.label] = runs

    def decide(self, problem: str) -> Decision:
        """Before anything is judged, it has only the doubts that no result could remove."""
        found, leading, rivals = (
            self.candidates[problem],
            self._leading(problem),
            self._rivals(problem),
        )
        outcomes = [(reading, self._outcome(problem, reading)) for reading in (*leading, *rivals)]
        judged = [
            (reading, result) for reading, result in outcomes if isinstance(result, RunResult)
        ]
        errors = [
            found.assembly.error,
            *(outcome for _, outcome in outcomes if isinstance(outcome, str)),
        ]
        errors += (str(r.failure.message) for _, r in judged if r.failure and r.score is None)
        error = next(filter(None, errors), self._errors.get(problem))
        doubts = [] if error else list(self._doubts(problem, leading, rivals, judged))
        doubts = _briefly(doubts)
        if not error and (exercise := self._exercises.get(problem)):
            results = {reading.label: result for reading, result in judged}
            pairs = [(reading, results.get(reading.label)) for reading in leading[:MAX_CANDIDATES]]
            doubts += exercise.forbidden_uses(found, pairs)
        runs_of = self._second_runs[problem]
        second_runs = tuple(second_runs_that_count(found, leading, judged, runs_of))
        programs = self._programs(problem, [*leading, *rivals])
        return Decision(leading, judged, doubts, error, second_runs, programs)

    def _programs(self, problem: str, likeliest: Sequence[Candidate]) -> list[Candidate]:
        others = (
            reading
            for reading in self.candidates[problem].assembly.readings
            if (reading.is_program or reading.reads_input) and not reading.is_test
        )
        own = [
            reading
            for reading in distinct([*likeliest, *others])
            if self._names.problem_of(reading.entry) in (None, problem)
        ]
        return own[: 2 * MAX_CANDIDATES]

    def _outcome(self, problem: str, reading: Candidate, of: str | None = None) -> Outcome | None:
        """On `problem`, of a reading that was made for the problem `of`."""
        item = self.candidates[of or problem].item(reading)  # a zip may hold one path twice
        return self._outcomes.get((problem, id(item), reading.variation))

    def _success(self, problem: str, reading: Candidate, of: str) -> int:
        """`_FULL` for full marks, 1 for passing some case, else 0."""
        result = self._outcome(problem, reading, of)
        if not isinstance(result, RunResult):
            return 0
        return _FULL if result.has_full_score else int(any(group.passed for group in result.groups))

    def _is_claimed(self, problem: str, reading: Candidate) -> bool:
        return problem in self._exercises and self._exercises[problem].claims(reading)

    def _is_for_another(self, problem: str, reading: Candidate) -> bool:
        here = self._success(problem, reading, problem)
        if (here and _may_serve_several(reading)) or self._is_claimed(problem, reading):
            return False
        others = (
            self._success(other, reading, problem) for other in self.candidates if other != problem
        )
        return max(others, default=0) > here or (
            not here and self._has_sibling_for(problem, reading)
        )

    def _has_sibling_for(self, problem: str, reading: Candidate) -> bool:
        """If `ex1.py` solves this problem, an `ex2.py` that passes nothing is for the other."""
        readings, series = self.candidates[problem].assembly.readings, series_of(reading.entry)
        siblings = [r for r in readings if not r.variation and series_of(r.entry) == series]
        unnamed = self.candidates.keys() - {self._names.problem_of(r.entry) for r in readings}
        return bool(series and len(siblings) <= len(unnamed)) and any(
            self._success(problem, sibling, problem) for sibling in siblings
        )

    def _leading(self, problem: str) -> list[Candidate]:
        found = self.candidates[problem]
        readings = found.assembly.readings
        if found.chosen:
            meant = _meant(found)
            return distinct([reading for reading in meant if not reading.is_fallback] or meant[:1])

        def is_eligible(reading: Candidate) -> bool:
            if owner := self._names.problem_of(reading.entry):
                return owner == problem
            is_tried = len(self.candidates) > 1 and self._outcome(problem, reading)
            if is_tried and self._is_for_another(problem, reading):
                return False
            return not any(reading.entry in other.uses[1:] for other in anothers)

        anothers = [r for r in readings if self._names.problem_of(r.entry) not in (None, problem)]
        attempts = {name: item.attempt for name, item in found.folder.items.items()}
        return likeliest(list(filter(is_eligible, readings)), problem, self._names, attempts)

    def _rivals(self, problem: str) -> list[Candidate]:
        found, leading = self.candidates[problem], self._leading(problem)
        results = [self._outcome(problem, reading) for reading in leading]
        if not all(isinstance(result, RunResult) for result in results):
            return []
        if results and all(
            isinstance(result, RunResult) and result.has_full_score for result in results
        ):
            return []

        if found.chosen:  # a person has named a file, which may still be read in several ways
            return [reading for reading in _meant(found) if reading not in leading]

        def is_rival(reading: Candidate) -> bool:
            if not (reading.is_program or reading.reads_input):
                return False
            if leading and self._is_replaced(problem, reading, leading[0]):
                return False
            owner = self._names.problem_of(reading.entry)
            if owner == problem or self._is_claimed(problem, reading):
                return True
            if self._outcome(problem, reading):
                return not self._is_for_another(problem, reading)
            solves_own = owner and self._success(owner, reading, problem) == _FULL
            return not solves_own or _may_serve_several(reading)

        rivals = [reading for reading in found.assembly.readings if is_rival(reading)]
        rivals.sort(key=lambda reading: (not reading.reads_input, reading.is_fallback))
        return distinct([*leading, *rivals])[len(leading) :]

    def _is_replaced(self, problem: str, reading: Candidate, leader: Candidate) -> bool:
        """By a later attempt that plainly holds this problem's solution."""
        old, new = map(self.candidates[problem].item, (reading, leader))
        is_plain = leader.is_program and (
            self._names.is_exactly(leader.entry, problem) or is_version_of(new.name, old.name)
        )
        return is_plain and bool(old.submitted_at) and old.attempt < new.attempt

    def _doubts(
        self,
        problem: str,
        leading: Sequence[Candidate],
        rivals: Sequence[Candidate],
        judged: Sequence[tuple[Candidate, RunResult]],
    ) -> Iterator[Flag]:
        found, leader = self.candidates[problem], next(iter(leading), None)
        exercise = self._exercises.get(problem)
        if found.chosen and not leader:
            label = f"{found.chosen[0].name} {found.chosen_variation}".strip()
            text = f"{label} was chosen, but is no program. Give a score instead"
            yield Flag(text, tuple(found.chosen))
        if len(leading) > MAX_CANDIDATES:
            yield _too_many(found, leading)
        results = [result for reading, result in judged if reading in leading]
        scores = [result.score or 0 for result in results] or [0]
        beats = [pair for pair in judged if is_more(pair[1].score, min(scores))]
        beats = [pair for pair in beats if not self._is_second_run_of(problem, leader, *pair)]
        if beats:
            shown = [pair for pair in judged if pair[0] in leading or pair in beats]
            yield _difference(found, shown, has_leader=bool(leader))
        if found.chosen:
            for reading, result in judged:
                yield from self._of_wrapped_code(found, reading, result)
            yield from exercise.of_low_results(found, leading, judged) if exercise else ()
            return
        unjudged = list(unjudged_files(found, problem, self._clues, leader))
        may_be_meant = partial(self._may_be_meant, problem)
        foreign = list(exercise.unimportable(found, may_be_meant)) if exercise else []
        unjudged += foreign
        if leader:
            yield from self._contradictions(problem, leader, unjudged)
        elif not foreign and not any(map(self._has_something, self.candidates)):
            yield Flag("handed in no source file", tuple(found.uploads.files))
        if leader and (not results or all(result.has_full_score for result in results)):
            return
        yield from unjudged
        yield from exercise.unclaimed(found) if exercise and not (leader or beats) else ()
        if len(rivals) > MAX_CANDIDATES:
            yield _too_many(found, rivals)
        yield from exercise.of_low_results(found, leading, judged) if exercise else ()
        for reading, result in judged:
            yield from self._of_low_result(problem, reading, result, reading in leading)
        for reading in leading:
            yield from other_versions(found, reading, [other for other, _ in judged])

    def _is_second_run_of(
        self, problem: str, leader: Candidate | None, rival: Candidate, result: RunResult
    ) -> bool:
        """Whether it is only the leader in another language, and a second run earns as much."""
        if not leader or rival.entry != leader.entry or rival.language == leader.language:
            return False
        runs = self._second_runs[problem].get(leader.label, ())
        return any(run.result and not is_more(result.score, run.result.score) for run in runs)

    def _may_be_meant(self, problem: str, name: str) -> bool:
        """Whether that file is neither named after another problem nor helps to solve one."""
        if owner := self._names.problem_of(name):
            return owner == problem
        item = self.candidates[problem].folder.items[name]
        return not any(
            self._success(other, reading, other)
            for other, found in self.candidates.items()
            if other != problem
            for reading in found.assembly.readings
            if item in map(found.folder.items.get, reading.uses)
        )

    def _has_something(self, problem: str) -> bool:
        unjudged = unjudged_files(self.candidates[problem], problem, self._clues, None)
        return bool(self._leading(problem) or next(unjudged, None))

    def _contradictions(
        self, problem: str, leader: Candidate, unjudged: Sequence[Flag]
    ) -> Iterator[Flag]:
        """What speaks against the leader so clearly that even full marks need a person."""
        found, names = self.candidates[problem], self._names
        item = found.item(leader)
        for doubt in unjudged:
            if any(other.submitted_at and other.attempt > item.attempt for other in doubt.files):
                yield replace(doubt, text=f"{doubt.text}, and is from a later attempt")
        is_apt = names.problem_of(leader.entry) == problem or is_main(leader.entry)
        if (is_apt and not is_set_aside(leader.entry)) or names.is_exactly(leader.entry, problem):
            return
        starters = {r.entry for r in found.assembly.readings if r.is_starter}
        for name, other in found.folder.items.items():
            if (
                self._clues.is_source(name)
                and names.is_exactly(name, problem)
                and not is_set_aside(name)
                and name not in (*leader.uses, *starters)
                and other.attempt >= item.attempt
            ):
                text = f"{other.name} has the problem's name, but only {item.name} is a solution"
                yield Flag(text, (other, item))

    def _of_wrapped_code(
        self, found: Candidates, reading: Candidate, result: RunResult
    ) -> Iterator[Flag]:
        """Code within a document, whatever that is called, fails for the document's sake."""
        item, text = found.item(reading), reading.source.main_text
        is_document = text.lstrip().startswith((b"{", b"<"))  # a notebook, RTF or a page
        if not result.score and (
            is_document or (result.compile_error and not self._clues.is_source(item.name))
        ):
            yield Flag(f"{item.name} holds code, but is not a source file. Give a score", (item,))

    def _of_low_result(
        self, problem: str, reading: Candidate, result: RunResult, leads: bool
    ) -> Iterator[Flag]:
        found = self.candidates[problem]
        item, label = found.item(reading), found.label(reading)
        is_attempt = reading.is_program if reading.source.driver else reading.reads_input
        if leads or (is_attempt and not reading.is_fallback):
            yield from missed_files(found, reading, result)
        yield from self._of_wrapped_code(found, reading, result)
        yield from misreadings(found, reading, result)
        is_unnamed = leads and not self._names.problem_of(reading.entry)
        is_unsure = (
            is_unnamed and len(self.candidates) > 1 and not self._is_claimed(problem, reading)
        )
        if is_unsure and result.score:
            others = (self._outcome(p, reading, problem) for p in self.candidates if p != problem)
            if any(isinstance(other, RunResult) and other.score for other in others):
                yield Flag(
                    f"{label} is named after no problem, and earns points on several", (item,)
                )


def _may_serve_several(reading: Candidate) -> bool:
    """Only a run can tell whether it has the functions for such a driver too."""
    return bool(reading.source.driver and reading.source.driver.hides_names)


def _meant(found: Candidates) -> list[Candidate]:
    """The readings that a person's choice allows: of that file, or else with it as a helper."""
    items, readings = found.folder.items, found.assembly.readings
    meant = [reading for reading in readings if found.item(reading) in found.chosen] or [
        reading for reading in readings if any(items[name] in found.chosen for name in reading.uses)
    ]
    return [reading for reading in meant if found.chosen_variation in ("", reading.variation)]


def _briefly(doubts: Sequence[Flag]) -> list[Flag]:
    """A file is doubted once, and a long list is cut."""
    kept, seen = list[Flag](), set[str]()
    for doubt in doubts:
        if not kept or not seen.issuperset(item.path for item in doubt.files):
            kept.append(doubt)
            seen.update(item.path for item in doubt.files)
    if rest := kept[_MAX_DOUBTS:]:
        files = tuple(item for doubt in rest for item in doubt.files)
        kept[_MAX_DOUBTS:] = [Flag(f"and {len(rest)} more like that", files)]
    return kept


def _too_many(found: Candidates, readings: Sequence[Candidate]) -> Flag:
    text = f"{len(readings)} files could be the solution, and only {MAX_CANDIDATES} are judged"
    return Flag(text, tuple(map(found.item, readings)))


def _difference(
    found: Candidates, judged: Sequence[tuple[Candidate, RunResult]], *, has_leader: bool
) -> Flag:
    scores = ", ".join(f"{found.label(r)} earns {points(result.score)}" for r, result in judged)
    lead = "it depends on what is meant" if has_leader else "no source file is named for it"
    return Flag(f"{lead}: {scores}", tuple(found.item(reading) for reading, _ in judged))
