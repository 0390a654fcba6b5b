"""Write the report of `judge verify --mutants`: which small mistakes the cases do not catch.

A mutant is a right solution with one small edit. A survivor is a mutant that passes every case.
"""

from collections.abc import Iterator, Sequence

from judge.model.explanation import Strength, Survivor
from judge.report.explanation import changed_lines
from judge.report.style import Style
from judge.text import counted, shorten, visible

_MAX_LISTED = 12


def strength_lines(strength: Strength, style: Style) -> Iterator[str]:
    yield from (f"{style.note('note')} (mutants): {visible(reason)}" for reason in strength.skipped)
    if not strength.solutions:
        return
    survivors = strength.survivors
    caught = strength.mutants - len(survivors) - strength.undecided
    yield (
        f"the cases catch {caught:,} of {counted(strength.mutants, 'mutant')} "
        f"of {visible(', '.join(strength.solutions))}"
    )
    if wrong := [survivor for survivor in survivors if survivor.input]:
        yield style.wrong("Wrong, yet they pass every case:")
        yield from _survivor_lines(wrong, style)
        yield "To keep a case, copy its .in and .ans into a group's folder under data/secret."
    if alike := [survivor for survivor in survivors if not survivor.input]:
        inputs = counted(strength.new_inputs, "new input")
        yield (
            f"Perhaps equivalent, as they also pass at least {inputs}:"
            if strength.new_inputs
            else "These pass every case, and no generator and reference can try them further:"
        )
        yield from _survivor_lines(alike, style)
    if strength.unrun:
        yield "No case runs these lines:"
        for line in strength.unrun[:_MAX_LISTED]:
            yield visible(f"  {line.file}, line {line.line}: {shorten(line.code, 80)}")
        yield from _unlisted_note(len(strength.unrun))


def _survivor_lines(survivors: Sequence[Survivor], style: Style) -> Iterator[str]:
    """Yield each survivor's edit. Neighbours with the same line and input share a heading."""
    previous = None
    for survivor in survivors[:_MAX_LISTED]:
        change = survivor.change
        place = (change.file, change.line, survivor.input)
        if place != previous:
            fails = f", fails {survivor.input}" if survivor.input else ""
            yield visible(f"  {change.file}, line {change.line}{fails}")
        previous = place
        yield from (f"    {line}" for line in changed_lines(change, style))
    yield from _unlisted_note(len(survivors))


def _unlisted_note(count: int) -> Iterator[str]:
    if count > _MAX_LISTED:
        yield f"  and {count - _MAX_LISTED} more; --json lists all"
