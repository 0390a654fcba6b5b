"""`report.html` for the teacher, and a feedback page for each student."""

from collections import Counter
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from judge.classroom.gradebook.book import Gradebook, Suspects
from judge.classroom.gradebook.changes import GradeChange
from judge.classroom.gradebook.records import Grade
from judge.classroom.output.breakdown import breakdown, group_remainder
from judge.classroom.output.clusters import failure_clusters, twin_sources
from judge.classroom.output.concerns import concerns
from judge.classroom.output.feedback import explanation, for_student, group_feedback
from judge.decoding import as_text
from judge.model.program import Source
from judge.report.as_json import points
from judge.report.explanation import suspect_sections
from judge.report.style import Style
from judge.report.terminal import join_sections, verdict_name
from judge.text import counted, legible, shorten, visible

_BINS = 10
_MAX_SOURCE_CHARACTERS = 20_000


class Pages:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters.update(
            points=lambda value: "" if value is None else points(value),
            visible=visible,
            legible=legible,
            breakdown=breakdown,
            group_remainder=group_remainder,
            counted=counted,
            verdict_name=verdict_name,
            explanation=explanation,
            for_student=for_student,
            group_feedback=group_feedback,
            listing=_listing,
            suspect_lines=_suspect_lines,
        )

    def feedback(self, grade: Grade) -> bytes:
        return self._render("feedback.html", grade=grade, show_secret=self._book.show_secret)

    def report(self, title: str, grades: Sequence[Grade], changes: Sequence[GradeChange]) -> bytes:
        book = self._book
        totals = sorted(grade.total for grade in grades if grade.total is not None)
        step = book.max_total / _BINS or 1
        counts = Counter(min(int(total / step + 1e-9), _BINS) for total in totals)
        return self._render(
            "report.html",
            title=title,
            grades=grades,
            changes=changes,
            totals=totals,
            statuses=Counter(grade.status for grade in grades),
            bins=[(index * step, counts[index]) for index in range(_BINS + 1)],
            tallest=max(counts.values(), default=1),
            concerns=concerns(book, grades),
            clusters=failure_clusters(book),
            twins=twin_sources(book),
            places={grade.student.key: index for index, grade in enumerate(grades)},
        )

    def _render(self, name: str, **values: object) -> bytes:
        page = self._templates.get_template(name).render(book=self._book, **values)
        return page.encode(errors="replace")


def _suspect_lines(found: Suspects) -> str:
    return join_sections(suspect_sections(found.lines, Style(), is_confident=found.is_confident))


def _listing(source: Source) -> list[tuple[str, str]]:
    texts = [
        (name, content)
        for name, content in source.files
        if name == source.entry or b"\0" not in content
    ]
    return [(name, _readable(content)) for name, content in texts[:10]]


def _readable(content: bytes) -> str:
    text = shorten(as_text(content), _MAX_SOURCE_CHARACTERS).expandtabs(4)
    return "\n".join(
        f"{n:3}  {visible(line)}" for n, line in enumerate(text.rstrip().split("\n"), 1)
    )
