"""The report of `judge explain`, and its JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from judge.model.explanation import Change, Evidence, Explanation, Growth, Suspect, Visit
from judge.model.result import Verdict
from judge.report.as_json import SCHEMA, case_document
from judge.report.style import Style, columns
from judge.report.terminal import failure_sections, join_sections, verdict_name
from judge.text import counted, visible


def explanation_document(found: Explanation, *, show_fix: bool) -> dict[str, Any]:
    result = found.result
    return {
        "schema": SCHEMA,
        "problem": result.problem.name,
        "submission": result.submission,
        "verdict": result.verdict.value,
        "runs": found.runs,
        "edits": found.edits,
        "confident": found.is_confident,
        "case": result.failure and case_document(result.failure),
        "input": result.input_excerpt or None,
        "suspects": [_suspect_document(suspect) for suspect in found.suspects],
        "fix": msgspec.to_builtins(found.fix) if show_fix else None,
        "growth": msgspec.to_builtins(found.growth),
        "remarks": list(found.remarks),
    }


def _suspect_document(suspect: Suspect) -> dict[str, Any]:
    return {
        "file": suspect.file,
        "line": suspect.line,
        "evidence": suspect.evidence,
        "kind": suspect.kind.value,
        "times_run": suspect.times_run,
        "visits": [
            {"number": visit.number, "values": dict(visit.values), "results": dict(visit.results)}
            for visit in suspect.visits
        ],
    }


def explanation_report(found: Explanation, style: Style, *, show_fix: bool) -> str:
    result, verdict = found.result, found.result.verdict
    heading = f"{visible(result.submission)} on {visible(result.problem.name)}"
    sections = [[f"{heading}: {style.verdict(verdict)} ({verdict_name(verdict)})"]]
    if verdict is Verdict.AC:
        passed = counted(len(result.cases), "case")
        sections.append(
            [f"It passes the {passed} here. `judge stress` looks for one that it fails."]
        )
    sections += failure_sections(result, style)
    if result.failure and found.suspects:
        sections += suspect_sections(found.suspects, style, is_confident=found.is_confident)
    elif result.failure and verdict is not Verdict.JE:
        because = ": none of the small edits that judge knows helps"
        has_searched = bool(found.edits) and found.is_complete
        sections.append([style.bold(f"No line stands out{because * has_searched}.")])
    if found.growth:
        sections.append(list(_growth(found.growth)))
    if found.fix:
        hidden = ["There is a fix. Try to find it yourself first; --show-fix prints it."]
        sections.append(list(_fix(found.fix, style)) if show_fix else hidden)
    elif show_fix and found.suspects and result.failure:
        sections.append(["No fix was found that is known to pass every case."])
    tally = [f"{counted(found.edits, 'edit')} tried, in {counted(found.runs, 'run')}."]
    return join_sections([*sections, [*map(visible, found.remarks), *tally * bool(found.edits)]])


def suspect_sections(
    suspects: Sequence[Suspect], style: Style, *, is_confident: bool
) -> list[list[str]]:
    said = "The evidence is weak, and the fault may well be elsewhere. These are only leads:"
    if is_confident:
        said = "Look here:"
    elif suspects[0].kind is Evidence.FULL_FIX:
        said = "A change helps here, but the evidence is thin, and the mistake may be elsewhere:"
    elif suspects[0].kind is Evidence.SLOW:
        said = "The time goes here:"
    elif suspects[0].kind is Evidence.CRASHES:
        said = "No small change passes. This is where it ends, which may be after the mistake:"
    return [[style.bold(said)], *(list(_suspect(n, s, style)) for n, s in enumerate(suspects, 1))]


def _suspect(place: int, suspect: Suspect, style: Style) -> Iterator[str]:
    yield f"{place}. {visible(suspect.file)}, line {suspect.line}: {suspect.evidence}"
    width = len(str(suspect.line + 2))
    for number, code in suspect.context:
        text = f"{number:{width}}  {code}".rstrip()
        yield f"  > {style.wrong(text)}" if number == suspect.line else f"    {text}"
    if suspect.times_run is not None:
        times = {0: "never reached", 1: "reached once"}.get(suspect.times_run)
        yield f"   On that input it is {times or f'reached {suspect.times_run:,} times'}."
    for visit in suspect.visits:
        label = "" if suspect.times_run == 1 else f"time {visit.number:,}: "
        yield f"     {label}{_values(visit)}"


def _values(visit: Visit) -> str:
    before, after = (", ".join(map(" = ".join, pairs)) for pairs in (visit.values, visit.results))
    return "; ".join(filter(None, (before, after and f"afterwards {after}")))


def _growth(growth: Growth) -> Iterator[str]:
    rows = [
        (t.case, f"{t.size:,}", f"{'over ' * t.was_stopped}{t.seconds:.3f} s")
        for t in growth.timings
    ]
    yield "How its time grows:"
    yield from (f"  {row}" for row in columns([("case", growth.measure, "CPU"), *rows], "<>>"))
    if growth.exponent is not None and 0 < growth.exponent < 9:
        yield (
            f"That is about size^{growth.exponent:.1f}: ten times the size takes "
            f"{float(f'{10**growth.exponent:.1g}'):,.0f} times as long."
        )


def _fix(fix: Change, style: Style) -> Iterator[str]:
    yield f"This change to {visible(fix.file)}, from line {fix.line}, passes every case:"
    yield from (f"  {line}" for line in changed_lines(fix, style))


def changed_lines(change: Change, style: Style) -> Iterator[str]:
    import difflib

    old, new = (text.expandtabs(4).split("\n") for text in (change.before, change.after))
    for line in list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]:
        text = "..." if line.startswith("@@") else f"{line[0]} {visible(line[1:])}"
        yield {"-": style.wrong, "+": style.right}.get(line[0], str)(text)
