"""Handle the forms about a decision that is outdated, or that `overrides.csv` contradicts."""

from collections.abc import Iterator

from msgspec.structs import replace

from judge.classroom.gradebook.basis import with_basis
from judge.classroom.gradebook.entries import (
    Entry,
    Given,
    Personal,
    Setting,
    chooses_files,
)
from judge.classroom.gradebook.records import Conflict, Grade
from judge.classroom.review.commenting import wordings_of
from judge.classroom.review.forms import Form
from judge.classroom.review.proposal import Proposal, proposal_of, stale_form, whose
from judge.classroom.review.settling import subjects_for_team


def keep(form: Form) -> Proposal:
    """Confirm outdated decisions, and store the current files and score as their facts."""
    found = list(_outdated_entries(form))
    entries = (with_basis(entry, grade.student, form.state.book) for grade, entry in found)
    return proposal_of(f"{_whose(found, form)}: what was decided still holds", *entries)


def take_back(form: Form) -> Proposal:
    """Remove outdated decisions.

    A row of `overrides.csv` cannot be removed from here, and a comment's text should stay. So these
    two kinds are kept, and are marked with `is_set_aside`.
    """
    found, wordings = list(_outdated_entries(form)), wordings_of(form.state)
    changes: dict[str, Entry | None] = {}
    for _, entry in found:
        stays = entry.row or (isinstance(entry, Given) and wordings[entry.wording].text)
        changes[entry.subject] = replace(entry, is_set_aside=True) if stays else None
    return Proposal(f"{_whose(found, form)}: what was decided is taken back", changes)


def _outdated_entries(form: Form) -> Iterator[tuple[Grade, Personal]]:
    """Yield the form's outdated decisions, and those of teammates that have the same cause."""
    problem = form.problem
    shown = next((one for one in form.grade.overrides.outdated if one.problem == problem), None)
    if not shown:
        raise stale_form("that has left the queue")
    for member in form.with_team(form.grade):
        for one in member.overrides.outdated:
            for entry in one.entries:
                if one.problem == problem and (one.reason == shown.reason or chooses_files(entry)):
                    yield member, entry


def _whose(found: list[tuple[Grade, Personal]], form: Form) -> str:
    grades = {grade.student.key: grade for grade, _ in found}
    return whose(list(grades.values()), form.problem)


def overrule(form: Form) -> Proposal:
    """Let the page's decision count, in place of what `overrides.csv` says now."""
    conflict = _shown_conflict(form)
    setting = replace(conflict.setting, overrules=(*conflict.setting.overrules, *conflict.theirs))
    return proposal_of(f"{whose([form.grade], setting.problem)}: overrides.csv overruled", setting)


def concede(form: Form) -> Proposal:
    """Let `overrides.csv` count. An extension stays for the problems that the file leaves out."""
    conflict = _shown_conflict(form)
    setting = conflict.setting
    changes: dict[str, Setting | None] = dict.fromkeys(subjects_for_team(setting, form))
    if setting.kind == "extension_days" and not (setting.problem or None in conflict.contested):
        spared = (replace(setting, problem=n) for n in form.grade.parts.keys() - conflict.contested)
        changes |= {one.subject: one for one in spared}
    return Proposal(f"{whose([form.grade], setting.problem)}: overrides.csv followed", changes)


def _shown_conflict(form: Form) -> Conflict:
    for conflict in form.grade.overrides.conflicts:
        if conflict.setting.subject == form.raw("subject"):
            return conflict
    raise stale_form("overrides.csv or the page says something else by now")
