"""`--mutants`: how strong a problem's cases are, by edits of its right solutions."""

import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from judge.engine.session import OnProgress, Session
from judge.errors import UsageError
from judge.execution.worker import TOOL_LIMITS
from judge.explain.experiments import Experiments
from judge.explain.strength import Mutants, try_mutants
from judge.explain.subject import Subject
from judge.formats.cases import read_whole
from judge.formats.samples import SampleSubmission
from judge.hashing import digest
from judge.inputs.attempts import Target
from judge.inputs.fresh import FreshCases, save_file
from judge.model.explanation import Change, Strength, Survivor, UnrunLine
from judge.model.problem import Case, Group
from judge.model.program import Limits
from judge.model.result import Verdict
from judge.text import counted

_FRESH_CASES = 1000
_SMALL_SHARE, _PLANNED_SHARE = 0.1, 0.05
"""Of the time, for drawing new cases."""


class MutantOptions(Struct, frozen=True):
    seconds: float
    out: Path
    """Cases to keep go in a folder of the problem's name there."""


class _Solution(Struct, frozen=True):
    name: str
    subject: Subject
    cases: tuple[Case, ...]
    limits: Limits
    cpu_seconds: float


def strength_of(
    session: Session, samples: list[SampleSubmission], options: MutantOptions, tell: OnProgress
) -> Strength:
    began, problem = time.monotonic(), session.problem
    end, skipped = began + options.seconds, list[str]()
    solutions = [] if problem.interactive else list(_solutions(session, samples, skipped))
    solutions.sort(key=lambda solution: solution.cpu_seconds)  # the slow get what the quick leave
    if not solutions:
        why = "it is interactive" if problem.interactive else "it has no right solution in Python"
        return Strength(skipped=(*skipped, f"no mutant was tried, as {why}"))

    def on_step() -> None:
        tell(min(int(time.monotonic() - began), int(options.seconds)), int(options.seconds))

    target = Target.of(session, solutions[0].subject.program)
    count, undecided, errors = 0, 0, []
    survivors, unrun, disputes, tried = [], [], [], list[int]()
    with session.executor.sandbox.temporary_folder() as folder:
        maker = FreshCases(session, target, folder)
        fresh = list(maker.draw(_FRESH_CASES, 0, began + _SMALL_SHARE * options.seconds))
        fresh += maker.draw_planned(time.monotonic() + _PLANNED_SHARE * options.seconds)
        for done, solution in enumerate(solutions):
            subject, now = solution.subject, time.monotonic()
            experiments = Experiments(session, subject, on_step, solution.limits)
            own_end = now + (end - now) / (len(solutions) - done)
            found = try_mutants(experiments, solution.cases, fresh, own_end)
            count, undecided = count + found.count, undecided + found.undecided
            tried += [found.new_inputs] * bool(found.alike)
            skipped += _undecided(solution, found)
            for edit in sorted((*found.told_apart, *found.alike), key=lambda e: (e.file, e.start)):
                case, change = found.told_apart.get(edit), subject.change(edit)
                kept = _keep(case, options.out / problem.name) if case else None
                shown = Change(
                    _file_name(solution, edit.file), change.line, change.before, change.after
                )
                survivors.append(Survivor(shown, kept))
            for file, line in found.unrun:
                code = subject.files[file].lines[line - 1].decode().strip()
                unrun.append(UnrunLine(_file_name(solution, file), line, code))
            for edit, (case, said) in list(experiments.judge_errors.items())[:1]:
                change = subject.change(edit)
                errors.append(
                    f"the judge fails on {_keep(case, options.out / problem.name)} once line "
                    f"{change.line} of {_file_name(solution, edit.file)} reads "
                    f"`{change.after.strip()}`: {said}"
                )
            is_whole = solution.cases == problem.cases
            if (
                found.disputed
                and is_whole
                and session.judge(subject.program, [Group("", (found.disputed,))]).failure
            ):
                disputes.append((solution.name, _keep(found.disputed, options.out / problem.name)))
    return Strength(
        solutions=tuple(sorted(solution.name for solution in solutions)),
        mutants=count,
        undecided=undecided,
        new_inputs=min(tried, default=len(fresh)),
        survivors=tuple(sorted(survivors, key=lambda survivor: survivor.change.file)),
        unrun=tuple(unrun),
        disputes=tuple(disputes),
        errors=tuple(errors),
        skipped=tuple(skipped),
    )


def _solutions(
    session: Session, samples: list[SampleSubmission], skipped: list[str]
) -> Iterator[_Solution]:
    problem = session.problem
    named = {path: path.name for path in problem.authoring.references}
    named |= {sample.path: sample.name for sample in samples if sample.is_accepted}
    for path, name in named.items():
        wanted = (
            dict(problem.authoring.reference_groups).get(path.name)
            if path in problem.authoring.references
            else None
        )
        groups = (group for group in problem.groups if wanted is None or group.name in wanted)
        cases = tuple(case for group in groups for case in group.cases)
        try:
            subject = Subject(session.solution(path))
        except UsageError:
            skipped.append(f"{name} was not edited: only Python that judge can parse is")
            continue
        limits = TOOL_LIMITS if path in problem.authoring.references else problem.limits
        result = (
            session.judge(subject.program, [Group("", cases)], limits=limits) if cases else None
        )
        if result and result.verdict is Verdict.AC:
            seconds = sum(case.cpu_seconds for case in result.cases)
            yield _Solution(name, subject, cases, limits, seconds)
        else:
            skipped.append(f"{name} was not edited, as it does not pass")


def _undecided(solution: _Solution, found: Mutants) -> Iterator[str]:
    for count, what in ((found.undecided, "mutant"), (found.undecided_lines, "untraced line")):
        if count:
            yield f"{counted(count, what)} of {solution.name} stayed undecided: give more --seconds"


def _file_name(solution: _Solution, file: str) -> str:
    return f"{solution.name}/{file}" if solution.subject.program.source.is_folder else solution.name


def _keep(case: Case, folder: Path) -> str:
    text = read_whole(case.input)
    path = save_file(folder / f"mutant-{digest([text])[:8]}.in", text)
    save_file(path.with_suffix(".ans"), read_whole(case.answer))
    return str(path)
