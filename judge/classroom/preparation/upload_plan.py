"""Plan the upload to the course site: the column for the grades, and the feedback's file names."""

import re
from collections.abc import Sequence
from functools import partial

from judge.classroom.gradebook.upload import Upload
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.site import Roster, Site, UploadFormat, Warn
from judge.classroom.students.ownership import Ownership
from judge.classroom.tables import heading_key, number_in
from judge.errors import UsageError, suggestion

_EXEMPT_MARKS = ("EX", "N/A")
"""These mark a student as excused, or as not assigned. The upload must not replace them."""


def plan_upload(
    roster: Roster | None, wanted: str | None, hints: Sequence[str], warn: Warn
) -> Upload | None:
    """Return what the upload file needs from the roster, or None if there will be no such file.

    `wanted` is the value of `--column`. `hints` are titles that the assignment's column may have.
    """
    try:
        form = roster and roster.site.upload_format(roster, partial(_choose, roster, wanted, hints))
        if roster and form:
            upload = _upload(roster, form)
            title = heading_key(upload.title)
            is_named = wanted or any(title.startswith(heading_key(hint)) for hint in hints)
            has_grades = any(number_in(entry.cells[form.column]) for entry in roster.entries)
            if has_grades and not (is_named or form.is_certain):
                warn(
                    f"the upload replaces the grades in '{upload.title}', "
                    "the only assignment in the roster"
                )
            return upload
    except UsageError as error:
        if wanted:
            raise
        warn(f"no upload file will be written: {error}")
    if wanted:
        raise UsageError("--column needs the course site's own gradebook export as --roster.")
    return None


def _upload(roster: Roster, form: UploadFormat) -> Upload:
    table = roster.table
    if not form.maximum:
        raise UsageError(
            f"{table.path} does not give '{table.header[form.column]}' a maximum in points. "
            "Set the assignment to be graded in points, and export the gradebook again."
        )
    columns = sorted(index for index in (*form.identity, form.column) if index is not None)
    comments = form.comment_column

    def kept(cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(cells[index] for index in columns)

    return Upload(
        site=roster.site.name,
        head=tuple(map(kept, (table.header, *form.extra_rows))),
        rows={
            entry.key: kept(entry.cells)
            for entry in roster.entries
            if entry.cells[form.column].upper() not in _EXEMPT_MARKS
        },
        column=columns.index(form.column),
        maximum=form.maximum,
        decimal_mark=form.decimal_mark,
        quote_all=form.quote_all,
        advice=form.advice,
        bonus_advice=form.bonus_advice,
        team_advice=form.team_advice,
        where=form.where,
        comment_title="" if comments is None else table.header[comments],
        old_comments={e.key: e.cells[comments] for e in roster.entries if comments is not None},
    )


def _choose(roster: Roster, wanted: str | None, hints: Sequence[str], suffix: str) -> int:
    """Return the index of the assignment's column, among those whose title matches `suffix`."""
    header = roster.table.header
    titles = {
        i: re.sub(suffix, "", text) for i, text in enumerate(header) if re.search(suffix, text)
    }
    for text in [wanted] if wanted else hints:
        key = heading_key(text)
        found = [
            index
            for index, title in titles.items()
            if key in (heading_key(title), heading_key(header[index]))
            or (wanted and key == re.findall(r"\d+", header[index])[-1])
        ]
        if len(found) == 1:
            return found[0]
    if len(titles) == 1 and not wanted:
        return next(iter(titles))
    advice = suggestion(wanted or "", (header[index] for index in titles))
    raise UsageError(f"say which column of {roster.table.path} to fill, with --column. {advice}")


def feedback_names_of(
    ownership: Ownership, site: Site, roster: Roster | None
) -> dict[str, tuple[str, ...]]:
    """For each student, return the names in the zip under which the site delivers their feedback.

    Call this before any hand-in is given to another owner, because the site returns feedback to
    whoever uploaded the hand-in. The file of a team may have several names.
    """
    has_teams = any(student.team for student in ownership.students.values())
    listed = roster.entries if roster and roster.is_from(site) and not has_teams else ()
    without_hand_in = {entry.key: site.feedback_name_of(entry) for entry in listed}
    of_teams = site.team_feedback_names(_teams(ownership), roster)
    names: dict[str, tuple[str, ...]] = {}
    for key, hand_ins in ownership.hand_ins.items():
        hand_in = next((one for one in hand_ins if one.feedback_name), None)
        if key in ownership.unmatched:
            names[key] = ()
        elif hand_in:
            names[key] = of_teams.get(hand_in, (hand_in.feedback_name,))
        else:
            names[key] = (without_hand_in[key],) if without_hand_in.get(key) else ()
    return names


def _teams(ownership: Ownership) -> dict[HandIn, list[str]]:
    """For every hand-in, return the keys of the team members who share it."""
    teams: dict[HandIn, list[str]] = {}
    for key, hand_ins in ownership.hand_ins.items():
        for hand_in in hand_ins:
            members = teams.setdefault(hand_in, [])
            if ownership.students[key].team:
                members.append(key)
    return teams
