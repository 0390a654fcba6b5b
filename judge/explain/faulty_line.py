"""From a program that fails to the lines that are most likely at fault."""

import time
from collections.abc import Iterator, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from judge.explain.edits import Edit
from judge.explain.experiments import Experiments
from judge.explain.fix_search import MAX_SUSPECTS, Repairs, RepairSearch
from judge.explain.ranking import Effect, Ranked
from judge.explain.slow_lines import growth_of, slow_lines
from judge.explain.subject import Subject
from judge.explain.survey import by_size
from judge.explain.trials import Outcome, TimedCase, TracedLine, Trial
from judge.model.explanation import Evidence, Growth, Suspect, Visit
from judge.model.problem import Case
from judge.model.result import CaseResult, Verdict
from judge.text import counted, shorten, visible

_SURVEY_SHARE, _SURVEY_SECONDS, _MAX_SURVEYED = 0.1, 0.1, 120
_SLOW_SURVEY_SHARE, _SLOW_SURVEY_SECONDS = 0.4, 0.5
_ENDLESS_BYTES = 4096
"""On a larger input, a program that runs out of time is taken to be slow, and not to loop."""
_USUAL_WEIGHT, FEW_CASES = 0.2, 5
"""Among thousands of unusual edits, or on fewer cases, one may pass by chance."""
_CONTEXT_LINES = 2
_WATCH_SECONDS = 0.3


class Located(Struct, frozen=True, kw_only=True):
    suspects: tuple[Suspect, ...] = ()
    is_confident: bool = False
    repairs: tuple[Edit, ...] = ()
    """Each has passed every case in real runs. The likeliest is first."""
    growth: Growth | None = None
    may_loop: bool = False
    """It runs out of time on a small input, and its time follows no size."""
    trouble: str = ""
    cases: int = 0
    edits: int = 0
    is_complete: bool = True
    """Or else time ran out before all edits were tried."""

    def without_first_repair(self) -> Self:
        """It has failed a new case."""
        edit, *rest = self.repairs
        lines = {(edit.file, edit.line), (edit.file, edit.other_line)}
        kept = [s for s in self.suspects if (s.file, s.line) not in lines]
        refuted = [
            replace(
                s,
                kind=Evidence.PARTIAL_FIX,
                evidence=f"{s.evidence}, but not a newly generated one",
            )
            for s in self.suspects
            if s not in kept
        ]
        suspects = sorted((*refuted, *kept), key=lambda s: s.kind is not Evidence.FULL_FIX)
        return replace(self, suspects=tuple(suspects), repairs=tuple(rest), is_confident=False)


def locate(
    experiments: Experiments, cases: Sequence[Case], failed: tuple[Case, CaseResult], end: float
) -> Located:
    """`failed` is one of the `cases`, with the result of a real run on it."""
    case, failure = failed
    crash = list(_crash(experiments, failure))
    if experiments.session.problem.interactive or not by_size([case]):
        return Located(suspects=tuple(crash))
    is_slow = failure.verdict is Verdict.TLE
    slow = slow_lines(experiments, case, end) if is_slow else []
    surveyed = _survey(experiments, cases, failed, end)
    seen = {c: t for c, t in surveyed.items() if t.outcome is not Outcome.STOPPED}
    growth = growth_of(surveyed) if is_slow else None
    is_small = case.input.stat().st_size < _ENDLESS_BYTES and not (growth and growth.exponent)
    if may_loop := is_small and surveyed[case].outcome is Outcome.STOPPED:
        seen[case] = Trial(Outcome.STOPPED)
    found = Repairs([], [], 0, True)
    if any(trial.outcome for trial in seen.values()):
        found = RepairSearch(experiments, seen, cases, end).run()
    ranked = [one for one in found.ranked if one.best.gain > 0]
    edited = [_suspect(one, found, len(cases)) for one in ranked]
    repaired = [suspect for suspect in edited if suspect.kind is Evidence.FULL_FIX]
    suspects: dict[tuple[str, int], Suspect] = {}
    for suspect in (*repaired, *([] if repaired else slow or crash), *edited, *crash):
        suspects.setdefault((suspect.file, suspect.line), suspect)
    repairs = [one.best.edit for one in ranked if one.best.edit in found.confirmed]
    return Located(
        suspects=tuple(suspects.values())[:MAX_SUSPECTS],
        is_confident=bool(repairs)
        and repairs[0].weight >= _USUAL_WEIGHT
        and len(cases) >= FEW_CASES,
        repairs=tuple(dict.fromkeys(repairs)),
        growth=None if repairs else growth,
        may_loop=may_loop and is_slow,
        cases=len(cases),
        edits=found.edits,
        is_complete=found.is_complete,
    )


def _survey(
    experiments: Experiments, cases: Sequence[Case], failed: tuple[Case, CaseResult], end: float
) -> dict[Case, Trial]:
    (case, failure), now = failed, time.monotonic()
    share, seconds = _SURVEY_SHARE, _SURVEY_SECONDS
    if failure.verdict is Verdict.TLE:
        share, seconds = _SLOW_SURVEY_SHARE, _SLOW_SURVEY_SECONDS
    seconds = min(seconds, max(share * (end - now) / 2, _SURVEY_SECONDS))
    has_ended = failure.verdict in (Verdict.WA, Verdict.PE, Verdict.RE)
    own = TimedCase(case, seconds + 2 * failure.cpu_seconds * has_ended)
    others = [TimedCase(other, seconds) for other in by_size(cases) if other != case]
    return experiments.observe([own, *others[:_MAX_SURVEYED]], now + share * (end - now))


def _crash(experiments: Experiments, failure: CaseResult) -> Iterator[Suspect]:
    if (cause := failure.cause) and (place := cause.place):
        said = (
            "it was running this line when it was stopped"
            if cause.was_running
            else "it crashes here"
        )
        for name in experiments.subject.files:
            if visible(name) == place.file:
                yield Suspect(name, place.line, Evidence.CRASHES, said)


def _suspect(ranked: Ranked, found: Repairs, cases: int) -> Suspect:
    effect, (file, line) = ranked.best, ranked.line
    kind = Evidence.FULL_FIX if effect.is_repair else Evidence.PARTIAL_FIX
    return Suspect(
        file, line, kind, _evidence(effect, line, cases * (effect.edit in found.confirmed))
    )


def _evidence(effect: Effect, line: int, confirmed_cases: int) -> str:
    others = {effect.edit.line, effect.edit.other_line} - {0, line}
    change = "a small change here" + "".join(f", with one on line {other}," for other in others)
    if confirmed_cases:
        return f"{change} passes " + (
            f"all {confirmed_cases} cases" if confirmed_cases > 1 else "the case"
        )
    if effect.is_repair:
        tried = counted(effect.failing + effect.passing, "case")
        return f"{change} passes the {tried} that it was tried on"
    said = f"{change} mends {effect.mended} of {counted(effect.failing, 'failing case')} tried"
    return f"{said}, but breaks {effect.broken}" if effect.broken else f"{said} and breaks none"


def with_values(
    experiments: Experiments, suspects: Sequence[Suspect], case: Case
) -> tuple[Suspect, ...]:
    """With what each did on `case`."""
    files, traced = experiments.subject.files, None
    if suspects and by_size([case]) and not experiments.session.problem.interactive:
        watched = [
            (s.file, s.line, *files[s.file].names_on(s.line), files[s.file].loop_end(s.line))
            for s in suspects
        ]
        traced = experiments.observe([TimedCase(case, _WATCH_SECONDS)], 0, watched)[case]
    lines = {(t.file, t.line): t for t in traced.trace.lines} if traced and traced.trace else {}
    shown = []
    for suspect in with_context(experiments.subject, suspects):
        own = lines.get((suspect.file, suspect.line))
        is_whole = bool(lines and traced and traced.outcome is not Outcome.STOPPED)
        shown.append(
            replace(
                suspect,
                times_run=(own.count if own else 0) if is_whole else None,
                visits=tuple(_visits(own)) if own else (),
            )
        )
    return tuple(shown)


def with_context(subject: Subject, suspects: Sequence[Suspect]) -> tuple[Suspect, ...]:
    return tuple(
        replace(s, context=context_of(subject.files[s.file].text, s.line)) for s in suspects
    )


def context_of(text: bytes, line: int) -> tuple[tuple[int, str], ...]:
    first = max(line - _CONTEXT_LINES, 1)
    lines = text.rstrip().splitlines()[first - 1 : line + _CONTEXT_LINES]
    return tuple(enumerate((shorten(visible(t[:400].expandtabs(4)), 160) for t in lines), first))


def _visits(traced: TracedLine) -> Iterator[Visit]:
    for number, values in zip((1, 2, traced.count), traced.visits, strict=False):
        pairs = [(visible(name[:80]), visible(value[:200])) for name, value in values.items()][:12]
        read = tuple(pair for pair in pairs if not pair[0].startswith("="))
        written = tuple((name[1:], value) for name, value in pairs if name.startswith("="))
        if pairs:
            yield Visit(number, read, written)
