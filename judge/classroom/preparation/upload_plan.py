"""Find the assignment's column in the roster, and keep what the upload file needs of that."""

import re
from collections.abc import Sequence
from functools import partial

from judge.classroom.gradebook.upload import Upload
from judge.classroom.sites.roster_records import Roster
from judge.classroom.sites.site import UploadFormat, Warn
from judge.classroom.tables import heading_key, number_in
from judge.errors import UsageError, suggestion

_NOT_OURS_TO_CHANGE = ("EX", "N/A")  # excused; not assigned


def plan_upload(
    roster: Roster | None, wanted: str | None, hints: Sequence[str], warn: Warn
) -> Upload | None:
    """`wanted` names the assignment's column; `hints` are titles that it may have."""
    try:
        if roster and (
            form := roster.site.upload_format(roster, partial(_choose, roster, wanted, hints))
        ):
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
            if entry.cells[form.column].upper() not in _NOT_OURS_TO_CHANGE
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
