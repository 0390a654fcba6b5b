"""The file to upload to the course site: our grades, and nothing else that it could change."""

from collections.abc import Iterable

from msgspec import Struct

from judge.classroom.gradebook.records import Grade

UPLOAD_FILE = "upload.csv"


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

    @property
    def title(self) -> str:
        return self.head[0][self.column]

    def filled(self, grades: Iterable[Grade], max_total: float) -> list[tuple[str, ...]]:
        """The rows of students with a total only, since an empty cell may erase what is there."""
        totals = {g.student.key: g.total for g in grades if g.total is not None}
        rows = []
        for key, cells in self.rows.items():
            if key in totals:
                scaled = totals[key] * (self.maximum / max_total) if max_total else 0
                text = f"{scaled:.2f}".replace(".", self.decimal_mark)
                rows.append((*cells[: self.column], text, *cells[self.column + 1 :]))
        return rows
