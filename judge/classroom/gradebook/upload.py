"""What goes back to the course site: our grades and comments, and nothing that erases its own."""

import html
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.records import Comment, Grade

UPLOAD_FILE, FEEDBACK_ZIP_FILE = "upload.csv", "feedback.zip"
_HEADING, _END = "Comments on your work:", "(End of these comments.)"


class FeedbackZip(Struct, frozen=True):
    """How a course site takes feedback. Each student has their file's name."""

    site: str
    form: Literal["html", "text"]
    advice: tuple[str, ...]
    """Where to upload it, and what to look out for."""


class Upload(Struct, frozen=True, kw_only=True):
    """All of that file but the grades."""

    site: str
    head: tuple[tuple[str, ...], ...]
    rows: dict[str, tuple[str, ...]]
    """By student, for those whose grade is ours to set."""
    column: int
    maximum: float
    decimal_mark: str
    quote_all: bool
    advice: tuple[str, ...]
    bonus_advice: tuple[str, ...]
    team_advice: str = ""
    where: str = ""
    """On the site."""
    comment_title: str = ""
    """Of its column for comments in HTML, if it has one."""
    old_comments: dict[str, str] = {}
    """By student, as exported."""

    @property
    def title(self) -> str:
        return self.head[0][self.column]

    def table(self, grades: Sequence[Grade], max_total: float) -> list[tuple[str, ...]]:
        """The column for comments is left out while there are none of ours."""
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
        """The rows of students with a total only, since an empty cell may erase what is there."""
        totals = {g.student.key: g.total for g in grades if g.total is not None}
        rows = {}
        for key, cells in self.rows.items():
            if key in totals:
                scaled = totals[key] * (self.maximum / max_total) if max_total else 0
                text = f"{scaled:.2f}".replace(".", self.decimal_mark)
                rows[key] = (*cells[: self.column], text, *cells[self.column + 1 :])
        return rows


def _cell(old: str, comments: Sequence[Comment]) -> str:
    """What someone wrote on the site stays. What an earlier upload of ours put there does not."""
    before, _, rest = " ".join(old.split()).partition(_HEADING)
    kept = before.removesuffix("<br>"), rest.partition(_END)[2].removeprefix("<br>")
    lines = [line for comment in comments for line in comment.sentence.splitlines()]
    ours = [_HEADING, *map(html.escape, lines), _END] if comments else []
    cell = "<br>".join(filter(None, (kept[0], *ours, kept[1])))
    # As an entity it is no formula to a spreadsheet, and needs no mark that the student would see.
    return f"&#{ord(cell[0])};{cell[1:]}" if cell.startswith(tuple("=+-@")) else cell
