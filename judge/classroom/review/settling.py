"""Set scores and extensions, choose files, settle doubts, and take any of it back."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from judge.classroom.gradebook.entries import (
    ClassLeniency,
    Given,
    Setting,
    Settled,
    hand_in_version,
)
from judge.classroom.gradebook.journal import reversal
from judge.classroom.gradebook.overrides import refuse_a_slip
from judge.classroom.gradebook.records import Dispute, Student, Work
from judge.classroom.gradebook.scores import days_late_by_file
from judge.classroom.review.commenting import wordings_of
from judge.classroom.review.forms import Form, findings_of, outdated
from judge.classroom.review.open_class import Proposal, proposal_of
from judge.classroom.review.summaries import brief, describe_leniency, whose
from judge.errors import UsageError
from judge.model.blame import Obstacle
from judge.text import legible, shorten

_MAX_EXTENSION_DAYS = 366


def set_score(form: Form) -> Proposal:
    grades, problem, score = form.grades, form.problem, form.number("score")
    if score is None or score < 0:
        raise UsageError("Give a score of 0 or more. To take off points, put them in a comment.")
    maximum = form.state.book.maxima[problem]
    refuse_a_slip(score, maximum, problem)
    policy, keeps_lateness = form.state.book.policy, bool(problem) and not form.has("waive")
    days = days_late_by_file(grades[0], problem or "", policy)
    if keeps_lateness and policy.late_penalty and len(set(days.values())) > 1:
        raise UsageError(
            "Their files are not all equally late. Choose one first, or tick 'no late penalty'."
        )
    settings = (
        Setting(
            student=grade.student.key,
            problem=problem,
            kind="score",
            value=score,
            reason=form.text("reason"),
            keeps_lateness=keeps_lateness,
            hand_in=hand_in_version(grade.student, problem),
        )
        for grade in grades
    )
    bonus = f", a bonus above the {maximum:g} to earn" * (score > maximum)
    what = "score" if problem else "total"
    return proposal_of(f"{whose(grades, problem)}: {what} set to {score:g}{bonus}", *settings)


def extend(form: Form) -> Proposal:
    grades, days, reason = form.grades, form.number("days"), form.text("reason")
    if days is None or not 0 <= days <= _MAX_EXTENSION_DAYS:
        raise UsageError(f"Give the extension in days, from 0 to {_MAX_EXTENSION_DAYS}.")
    settings = (
        Setting(
            student=g.student.key, problem=None, kind="extension_days", value=days, reason=reason
        )
        for g in grades
    )
    changes: dict[str, Setting | None] = {}
    for setting in settings:
        narrower = (replace(setting, problem=name).subject for name in grades[0].parts)
        changes |= dict.fromkeys(form.state.entries.keys() & narrower) | {setting.subject: setting}
    return Proposal(f"{whose(grades)}: extension of {days:g} d", changes)


def choose_file(form: Form) -> Proposal:
    grades, problem = form.with_team(form.grade), form.problem
    candidates = form.grade.student.work.get(problem or "", Work()).candidates
    labels = {legible(one.label): one.label for one in candidates}
    if not (label := labels.get(form.raw("label"))):
        raise outdated("that file is no longer in question")
    settings = (
        Setting(student=s.key, problem=problem, kind="file", value=label, hand_in=s.uploads_digest)
        for s in (grade.student for grade in grades)
    )
    return proposal_of(f"{whose(grades, problem)}: {label} chosen", *settings)


def claimable(stand_in: Student) -> list[tuple[str, str]]:
    """(problem, path) by which a hand-in can be made someone's. That also chooses the file."""
    sure = [(name, w.path) for name, w in stand_in.work.items() if w.path and not w.doubts]
    open_files = ((name, one.path) for name, w in stand_in.work.items() for one in w.candidates)
    return sure[:1] or list(dict.fromkeys(open_files))


def claim(form: Form) -> Proposal:
    stand_in, files = form.grade.student, claimable(form.grade.student)
    owner = form.state.rows.get(form.raw("owner"))
    if not owner or owner.grade.student.is_unmatched or not stand_in.is_unmatched:
        raise UsageError("Choose the student whose hand-in this is.")
    (problem, path), grades = files[form.index("file", len(files))], form.with_team(owner.grade)
    settings = (
        Setting(student=g.student.key, problem=problem, kind="file", value=path) for g in grades
    )
    return proposal_of(f"{whose(grades)}: the hand-in {stand_in.key} is theirs", *settings)


def accept(form: Form) -> Proposal:
    """The doubts that were shown are dismissed, for teammates too, and what was judged counts."""
    grade, problem = form.grade, form.problem
    if form.raw("findings") != findings_of(grade):
        raise outdated("the doubts or the scores are no longer those shown")
    grades = form.with_team(grade)

    def settled() -> Iterator[Settled]:
        for member in grades:
            for name in [problem] if problem else grade.parts:
                key, version = member.student.key, hand_in_version(member.student, name)
                for text in set(member.parts[name].doubts) & set(grade.parts[name].doubts):
                    yield Settled(student=key, problem=name, text=text, hand_in=version)

    is_zero = problem and not grade.student.work.get(problem, Work()).source
    what = "given 0" if is_zero else "accepted as judged"
    return proposal_of(f"{whose(grades, problem)}: {what}", *settled())


def set_leniency(form: Form) -> Proposal:
    obstacle, leniency = form.raw("obstacle"), form.raw("leniency")
    if obstacle not in tuple(Obstacle) or leniency not in ("accept", "refuse"):
        raise outdated("that is no question here")
    answer: Literal["accept", "refuse"] = "accept" if leniency == "accept" else "refuse"
    entry = ClassLeniency(obstacle=Obstacle(obstacle), leniency=answer)
    return proposal_of(describe_leniency(entry), entry)


def dismiss(form: Form) -> Proposal:
    queue, wanted = form.state.overview.queue(form.state.scored), form.raw("concern")
    student = form.grade.student if form.has("student") else None
    for concern in queue.checks:
        if concern.student is student and legible(concern.text) == wanted:
            key, version = (student.key, hand_in_version(student, None)) if student else (None, "")
            who = f"{whose([form.grade])}: " if student else ""
            entry = Settled(student=key, problem=None, text=concern.text, hand_in=version)
            return proposal_of(f"{who}seen: {shorten(concern.text, 80)}", entry)
    raise outdated("that has left the queue")


def overrule(form: Form) -> Proposal:
    """The page's decision counts, whatever `overrides.csv` says today."""
    setting, dispute = _disputed(form)
    summary = f"{whose([form.grade], setting.problem)}: overrides.csv overruled"
    return proposal_of(summary, replace(setting, overrules=(*setting.overrules, *dispute.theirs)))


def concede(form: Form) -> Proposal:
    """`overrides.csv` counts. An extension stays for the problems of which that says nothing."""
    setting, dispute = _disputed(form)
    changes: dict[str, Setting | None] = dict.fromkeys(_subjects_of(setting, form))
    if setting.kind == "extension_days" and not (setting.problem or None in dispute.contested):
        spared = (replace(setting, problem=n) for n in form.grade.parts.keys() - dispute.contested)
        changes |= {one.subject: one for one in spared}
    return Proposal(f"{whose([form.grade], setting.problem)}: overrides.csv followed", changes)


def _disputed(form: Form) -> tuple[Setting, Dispute]:
    subject, disputes = form.raw("subject"), form.grade.rulings.disputes
    setting = form.state.entries.get(subject)
    shown = next((one for one in disputes if one.subject == subject), None)
    if not (isinstance(setting, Setting) and shown and legible(shown.text) == form.raw("dispute")):
        raise outdated("overrides.csv or the page says something else by now")
    return setting, shown


def _subjects_of(entry: Setting | Given, form: Form) -> list[str]:
    """A team has one program, so a file is chosen for all its members or for none."""
    row = form.state.rows.get(legible(entry.student))
    if not (row and isinstance(entry, Setting) and entry.kind == "file"):
        return [entry.subject]
    return [replace(entry, student=g.student.key).subject for g in form.with_team(row.grade)]


def remove(form: Form) -> Proposal:
    entry = form.state.entries.get(form.raw("subject"))
    if isinstance(entry, ClassLeniency):
        return Proposal(f"Taken back: {describe_leniency(entry)}", {entry.subject: None})
    if not isinstance(entry, Setting | Given):
        raise outdated("that is removed already")
    if isinstance(entry, Given):
        what = brief(wordings_of(form.state)[entry.wording])
    else:
        what = entry.kind.removesuffix("_days")
    row = form.state.rows.get(legible(entry.student))
    who = whose([row.grade], entry.problem) if row else entry.student
    return Proposal(f"{who}: {what} removed", dict.fromkeys(_subjects_of(entry, form)))


def undo(form: Form) -> Proposal:
    state = form.state
    action = [None, *state.actions][form.index("action", len(state.actions) + 1)]
    if not action or action.number in state.undone:
        raise outdated("that is undone already")
    first, count = action, 0
    while first.undoes:
        first, count = state.actions[first.undoes - 1], count + 1
    summary = f"{'Redone' if count % 2 else 'Undone'}: {first.summary}"
    return Proposal(summary, reversal(action, state.entries, state.actions), action.number)
