"""Handle the forms that give a comment or change its words.

A `Wording` is a comment's text and points. A `Given` is one use of it, for one student.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.basis import source_version, with_basis
from judge.classroom.gradebook.entries import Entry, Given, Wording
from judge.classroom.gradebook.journal import Changes
from judge.classroom.gradebook.overrides_csv import refuse_a_slip
from judge.classroom.gradebook.phrases import brief
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.output.listing import listings, whole_text
from judge.classroom.review.forms import Form
from judge.classroom.review.proposal import Proposal, names_of, proposal_of, stale_form, whose
from judge.classroom.review.state import ClassState
from judge.errors import UsageError
from judge.text import counted, shorten


class UsedWording(Struct, frozen=True):
    """A wording, with its uses and the keys of the students who have it."""

    wording: Wording
    given: list[Given]
    students: list[str]


def wordings_in_use(state: ClassState) -> dict[int, UsedWording]:
    """Return the wordings that someone has, by number, with the most used first."""
    given = defaultdict(list)
    for entry in state.entries.values():
        if isinstance(entry, Given):
            given[entry.wording].append(entry)
    used = [
        UsedWording(wording, uses, list(dict.fromkeys(one.student for one in uses)))
        for wording in wordings_of(state).values()
        if (uses := given.get(wording.number))
    ]
    return {one.wording.number: one for one in sorted(used, key=lambda one: -len(one.students))}


def comment(form: Form) -> Proposal:
    """Give a comment. If a student already has these words, the new points replace the old."""
    grades, problem, state = form.grades, form.problem, form.state
    wording = _chosen_wording(form) if form.has("wording") else _typed_wording(form)
    if (points := form.number("points")) not in (None, wording.points):
        wording = _wording(wording.text, points or 0.0, state)
    _check_points(wording, [problem], state)
    place = replace(_place(form, grades[0].student, problem), wording=wording.number)
    earlier = _uses_of_words(wording, state)
    changes: dict[str, Entry | None] = {}
    for student in (grade.student for grade in grades):
        changes |= _moved(earlier.get((student.key, problem), ()), wording)
        given = replace(place, student=student.key, source=source_version(student, place))
        changes[given.subject] = with_basis(given, student, state.book)
    if all(state.entries.get(subject) == entry for subject, entry in changes.items()):
        raise UsageError("They have that comment there already.")
    summary = f"{whose(grades, problem)}: {brief(wording)}"
    if None in changes.values():
        summary += ", in place of the same words with other points"
    return Proposal(summary, _with_wording(wording, changes, state))


def reword(form: Form) -> Proposal:
    """Change a comment for all who have it.

    If the field `only` has the journal key of one `Given`, only that student's comment on that
    problem changes.
    """
    old, new, state = _chosen_wording(form), _typed_wording(form), form.state
    if (old.text, old.points) == (new.text, new.points):
        raise UsageError("That is how the comment reads already.")
    if not (used := wordings_in_use(state).get(old.number)):
        raise stale_form("nobody has that comment any more")
    givens, change = used.given, f"{brief(new)} in place of {brief(old)}"
    if form.has("only"):
        if not (here := next((one for one in givens if one.subject == form.raw("only")), None)):
            raise stale_form("they no longer have that comment")
        givens = [g for g in givens if (g.student, g.problem) == (here.student, here.problem)]
    _check_points(new, {given.problem for given in givens}, state)
    _refuse_twice_the_same(new, givens, state)
    keys = list(dict.fromkeys(given.student for given in givens))
    who = names_of(keys, state) if len(keys) == 1 else counted(len(keys), "student")
    if form.has("only"):
        return Proposal(f"{who}: {change}", _with_wording(new, _moved(givens, new), state))
    if len(keys) > 1:
        text = f"This changes the comment for {who}: {names_of(keys, state)}."
        form.confirm("for_all", text, "Change it for them all")
    return proposal_of(f"{who}: {change}", replace(new, number=old.number))


def _uses_of_words(
    wording: Wording, state: ClassState
) -> dict[tuple[str, str | None], list[Given]]:
    """Return the uses of other wordings with the same words, by student and problem."""
    words, uses = wording.text.casefold().split(), defaultdict(list)
    for used in wordings_in_use(state).values():
        is_same = words and used.wording.text.casefold().split() == words
        if is_same and used.wording.number != wording.number:
            for given in used.given:
                uses[given.student, given.problem].append(given)
    return uses


def _refuse_twice_the_same(new: Wording, givens: Sequence[Given], state: ClassState) -> None:
    others = _uses_of_words(replace(new, number=givens[0].wording), state)
    if keys := {given.student for given in givens if (given.student, given.problem) in others}:
        raise UsageError(
            f"Those words are another comment already, for {names_of(sorted(keys), state)}. "
            "Remove one of the two, so that it does not count twice."
        )


def _moved(givens: Iterable[Given], wording: Wording) -> dict[str, Entry | None]:
    """Return the changes that give these uses another wording."""
    changes: dict[str, Entry | None] = {}
    for given in givens:
        moved = replace(given, wording=wording.number)
        changes |= {given.subject: None, moved.subject: moved}
    return changes


def _with_wording(wording: Wording, changes: Changes, state: ClassState) -> Changes:
    """Add the wording itself to the changes, if it is new."""
    return changes if wording.subject in state.entries else {wording.subject: wording, **changes}


def wordings_of(state: ClassState) -> dict[int, Wording]:
    return {entry.number: entry for entry in state.entries.values() if isinstance(entry, Wording)}


def _chosen_wording(form: Form) -> Wording:
    if not (wording := wordings_of(form.state).get(form.index("wording", 1 << 31))):
        raise stale_form("that comment is not there")
    return wording


def _typed_wording(form: Form) -> Wording:
    text, points = form.text("text"), form.number("points") or 0.0
    if not (text or points):
        raise UsageError("Write a comment, or give points such as -5.")
    return _wording(text, points, form.state)


def _wording(text: str, points: float, state: ClassState) -> Wording:
    """Return the wording with this text and these points, or a new one.

    A wording with no text is always new, so that changing it affects no other student.
    """
    known = wordings_of(state)
    same = (old for old in known.values() if text and (old.text, old.points) == (text, points))
    return next(same, Wording(number=max(known, default=0) + 1, text=text, points=points))


def _check_points(wording: Wording, problems: Iterable[str | None], state: ClassState) -> None:
    maxima = state.book.maxima
    for problem in maxima.keys() & problems:
        refuse_a_slip(wording.points, maxima[problem], problem)


def _place(form: Form, student: Student, problem: str | None) -> Given:
    """Return a `Given` at the file and line that the form names. Its wording is not set yet."""
    nowhere = Given(student=student.key, problem=problem, wording=0)
    if not (typed := form.text("line")):
        return nowhere
    files = listings(student.work.get(problem or "", Work()).source, (), whole_text)
    listing = files[form.index("file", len(files))]
    lines, line = listing.text.lines, form.number("line") or 0.0
    if not (line.is_integer() and 0 < line <= len(lines)):
        raise UsageError(f"{listing.file} has lines 1 to {len(lines)}, and no line {typed}.")
    code = shorten(lines[int(line) - 1].strip(), 120)
    return replace(nowhere, file=listing.file, line=int(line), code=code)
