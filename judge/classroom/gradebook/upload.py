"""Fill in the table that goes back to the course site, without erasing what the site has."""

import html
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.records import Comment, Grade

UPLOAD_FILE, FEEDBACK_ZIP_FILE = "upload.csv", "feedback.zip"
_HEADING, _END = "Comments on your work:", "(End of these comments.)"


class FeedbackZip(Struct, frozen=True):
    """The form in which a course site takes feedback. `Student.feedback_name` names each file."""

    site: str
    form: Literal["html", "text"]
    advice: tuple[str, ...]
    """The advice says where to upload the zip, and what to look out for."""


class Upload(Struct, frozen=True, kw_only=True):
    """Everything that `upload.csv` holds, except the grades."""

    site: str
    head: tuple[tuple[str, ...], ...]
    rows: dict[str, tuple[str, ...]]
    """The rows are by student. A student whose grade judge must not set has none."""
    column: int
    maximum: float
    decimal_mark: str
    quote_all: bool
    advice: tuple[str, ...]
    bonus_advice: tuple[str, ...]
    team_advice: str = ""
    where: str = ""
    """This names the page of the site on which the file is uploaded."""
    comment_title: str = ""
    """This is the title of the site's column for comments in HTML, if the site has one."""
    old_comments: dict[str, str] = {}
    """These are the comments that the site's export had, by student."""

    @property
    def title(self) -> str:
        return self.head[0][self.column]

    def table(self, grades: Sequence[Grade], max_total: float) -> list[tuple[str, ...]]:
        """Return all rows. The column for comments is left out while judge has no comments."""
        rows = self.filled(grades, max_total)
        comments = {g.student.key: g.overrides.comments for g in grades if g.student.key in rows}
        has_ours = any(comments.values()) or any(_HEADING in t for t in self.old_comments.values())
        if not (self.comment_title and has_ours):
            return [*self.head, *rows.values()]
        return [
            (*self.head[0], self.comment_title),
            *((*row, _cell(self.old_comments.get(k, ""), comments[k])) for k, row in rows.items()),
        ]

    def filled(self, grades: Iterable[Grade], max_total: float) -> dict[str, tuple[str, ...]]:
        """Return only the rows of students with a total, since an empty cell may erase a grade."""
        totals = {g.student.key: g.total for g in grades if g.total is not None}
        rows = {}
        for key, cells in self.rows.items():
            if key in totals:
                scaled = totals[key] * (self.maximum / max_total) if max_total else 0
                text = f"{scaled:.2f}".replace(".", self.decimal_mark)
                rows[key] = (*cells[: self.column], text, *cells[self.column + 1 :])
        return rows


def _cell(old: str, comments: Sequence[Comment]) -> str:
    """Return a comment cell that keeps what people wrote on the site, and replaces our part."""
    before, _, rest = " ".join(old.split()).partition(_HEADING)
    kept = before.removesuffix("<br>"), rest.partition(_END)[2].removeprefix("<br>")
    lines = [line for comment in comments for line in comment.sentence.splitlines()]
    ours = [_HEADING, *map(html.escape, lines), _END] if comments else []
    cell = "<br>".join(filter(None, (kept[0], *ours, kept[1])))
    # As an HTML entity, the first character starts no formula, and the student still sees it.
    return f"&#{ord(cell[0])};{cell[1:]}" if cell.startswith(tuple("=+-@")) else cell
