"""Handle the forms that set scores, choose files and owners, dismiss flags, or undo decisions."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from judge.classroom.gradebook.basis import with_basis
from judge.classroom.gradebook.entries import (
    ClassLateness,
    ClassLeniency,
    Dismissal,
    Given,
    Kind,
    Setting,
    chooses_files,
)
from judge.classroom.gradebook.journal import reversal
from judge.classroom.gradebook.late_days import days_late_by_file
from judge.classroom.gradebook.overrides_csv import refuse_a_slip
from judge.classroom.gradebook.phrases import brief, noun_for
from judge.classroom.gradebook.records import Grade, Work
from judge.classroom.review.commenting import wordings_of
from judge.classroom.review.forms import Form
from judge.classroom.review.proposal import (
    ConfirmationNeeded,
    Proposal,
    describe_for_class,
    names_of,
    proposal_of,
    stale_form,
    touched_students,
    whose,
)
from judge.errors import UsageError
from judge.model.blame import Obstacle
from judge.text import counted, legible, shorten


def set_score(form: Form) -> Proposal:
    grades, problem, score = form.grades, form.problem, form.number("score")
    if score is None or score < 0:
        raise UsageError("Give a score of 0 or more. To take off points, put them in a comment.")
    refuse_a_slip(score, form.state.book.maxima[problem], problem)
    policy, keeps_lateness = form.state.book.policy, bool(problem) and not form.has("waive")
    days = days_late_by_file(grades[0], problem or "", policy)
    if keeps_lateness and policy.late_penalty and len(set(days.values())) > 1:
        raise UsageError(
            "Their files are not all equally late. Choose one first, or tick 'no late penalty'."
        )
    settings = (
        replace(_setting(form, grade, problem, "score", score), keeps_lateness=keeps_lateness)
        for grade in grades
    )
    what = "score" if problem else "total"
    return proposal_of(f"{whose(grades, problem)}: {what} set to {score:g}", *settings)


def choose_file(form: Form) -> Proposal:
    grades, problem = form.with_team(form.grade), form.problem
    candidates = form.grade.student.work.get(problem or "", Work()).candidates
    labels = {legible(one.label): one.label for one in candidates}
    if not (label := labels.get(form.raw("label"))):
        raise stale_form("that file is no longer in question")
    settings = (_setting(form, grade, problem, "file", label) for grade in grades)
    return proposal_of(f"{whose(grades, problem)}: {label} chosen", *settings)


def claim(form: Form) -> Proposal:
    """Give an unmatched hand-in to the student whom the form names, and to their team."""
    stand_in, owner = form.grade.student, form.state.rows.get(form.raw("owner"))
    if not owner or owner.grade.student.is_unmatched or not stand_in.is_unmatched:
        raise UsageError("Choose the student whose hand-in this is.")
    grades = form.with_team(owner.grade)
    settings = (_setting(form, grade, None, "owner", stand_in.key) for grade in grades)
    proposal = proposal_of(f"{whose(grades)}: the hand-in {stand_in.key} is theirs", *settings)
    return replace(proposal, also_touches=[stand_in.key])


def _setting(
    form: Form, grade: Grade, problem: str | None, kind: Kind, value: float | str
) -> Setting:
    student, reason = grade.student, form.text("reason")
    setting = Setting(student=student.key, problem=problem, kind=kind, value=value, reason=reason)
    return with_basis(setting, student, form.state.book)


def accept(form: Form) -> Proposal:
    """Dismiss the flags that were shown, also for teammates, so that the judged score counts."""
    grade, problem = form.grade, form.problem
    grades = form.with_team(grade)

    def dismissed() -> Iterator[Dismissal]:
        for member in grades:
            for name in [problem] if problem else grade.parts:
                shown = {flag.key for flag in grade.parts[name].flags}
                for flag in member.parts[name].flags:
                    if flag.key in shown:
                        entry = Dismissal(student=member.student.key, problem=name, flag=flag)
                        yield with_basis(entry, member.student, form.state.book)

    if not (entries := list(dismissed())):
        raise stale_form("that has left the queue")
    is_zero = problem and not grade.student.work.get(problem, Work()).source
    what = "given 0" if is_zero else "accepted as judged"
    return proposal_of(f"{whose(grades, problem)}: {what}", *entries)


def set_leniency(form: Form) -> Proposal:
    obstacle, leniency = form.raw("obstacle"), form.raw("leniency")
    if obstacle not in tuple(Obstacle) or leniency not in ("accept", "refuse"):
        raise stale_form("that is no question here")
    answer: Literal["accept", "refuse"] = "accept" if leniency == "accept" else "refuse"
    entry = ClassLeniency(obstacle=Obstacle(obstacle), leniency=answer)
    return proposal_of(describe_for_class(entry), entry)


def dismiss(form: Form) -> Proposal:
    """Take a concern off the list of grades that are worth a look."""
    queue, wanted = form.state.overview.queue(form.state.scored), form.raw("concern")
    student = form.grade.student if form.has("student") else None
    for concern in queue.checks:
        if concern.student is student and concern.flag and concern.flag.key == wanted:
            entry, seen = Dismissal(student="", problem=None, flag=concern.flag), "seen"
            if student:
                entry = with_basis(replace(entry, student=student.key), student, form.state.book)
                seen = f"{whose([form.grade])}: seen"
            return proposal_of(f"{seen}: {shorten(concern.text, 80)}", entry)
    raise stale_form("that has left the queue")


def remove(form: Form) -> Proposal:
    """Remove one decision. If teammates have it too, ask whether to remove theirs."""
    entry = form.state.entries.get(form.raw("subject"))
    if isinstance(entry, ClassLeniency | ClassLateness):
        return Proposal(f"Taken back: {describe_for_class(entry)}", {entry.subject: None})
    if not isinstance(entry, Setting | Given) or entry.row:
        raise stale_form("that is removed already")
    if isinstance(entry, Given):
        what = brief(wordings_of(form.state)[entry.wording])
    else:
        what = noun_for(entry.kind)
    if not (row := form.state.rows.get(legible(entry.student))):
        return Proposal(f"{entry.student}: {what} removed", {entry.subject: None})
    holders = _holders_in_team(entry, row.grade, form)
    if len(holders) > 1 and not chooses_files(entry):
        if not form.has("whom"):
            names = names_of([grade.student.key for grade in holders.values()], form.state)
            answers = {"team": "Remove it for them all", "one": f"Only for {row.name}"}
            raise ConfirmationNeeded(f"Several in this team have that: {names}.", "whom", answers)
        if form.raw("whom") == "one":
            holders = {entry.subject: row.grade}
    who = whose(list(holders.values()), entry.problem)
    return Proposal(f"{who}: {what} removed", dict.fromkeys(holders))


def _holders_in_team(entry: Setting | Given, grade: Grade, form: Form) -> dict[str, Grade]:
    """Return the team members who have this same decision, by their entry's journal key."""
    holders = {}
    for member in form.with_team(grade):
        theirs = form.state.entries.get(replace(entry, student=member.student.key).subject)
        if isinstance(theirs, Setting) and isinstance(entry, Setting):
            if theirs.value == entry.value:
                holders[theirs.subject] = member
        elif isinstance(theirs, Given):
            holders[theirs.subject] = member
    return holders


def subjects_for_team(setting: Setting, form: Form) -> list[str]:
    """Return the setting's journal key. For a chosen file, return the whole team's keys."""
    if not chooses_files(setting):
        return [setting.subject]
    return list(_holders_in_team(setting, form.grade, form))


def undo(form: Form) -> Proposal:
    state = form.state
    number = form.index("action", len(state.actions) + 1)
    action = state.actions[number - 1] if number else None
    if not action or action.number in state.undone:
        raise stale_form("that is undone already")
    first, count = action, 0
    while first.undoes:
        first, count = state.actions[first.undoes - 1], count + 1
    summary = f"{'Redone' if count % 2 else 'Undone'}: {first.summary}"
    proposal = Proposal(summary, reversal(action, state.entries, state.actions), action.number)
    if len(keys := sorted(touched_students(proposal, state))) > 1:
        text = f"This changes {counted(len(keys), 'student')}: {names_of(keys, state)}."
        form.confirm("for_all", text, "Undo it for them all")
    return proposal
