"""Answer the review page's GET requests: its pages and its downloads. None records a decision."""

import io
import posixpath
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from flask import Response, abort, request, send_file

from judge.classroom.gradebook.upload import FEEDBACK_ZIP_FILE, UPLOAD_FILE
from judge.classroom.intake.archive import MAX_INNER_MB, Unreadable
from judge.classroom.intake.uploads import open_uploads
from judge.classroom.output.overview import Row
from judge.classroom.output.returning import return_steps
from judge.classroom.review.background_writer import BackgroundWriter
from judge.classroom.review.commenting import wordings_in_use
from judge.classroom.review.open_class import OpenClass
from judge.classroom.review.rendering import Renderer
from judge.classroom.review.selection import Orders, Page, StudentSelection, page_of
from judge.classroom.review.similarity import Comparer, facing_files
from judge.classroom.review.state import ClassState
from judge.errors import JudgeError, UsageError
from judge.text import legible

_CARDS, _ROWS = 12, 400
"""These are the numbers of cards and of table rows on one page."""
_DOWNLOADS = (UPLOAD_FILE, FEEDBACK_ZIP_FILE, "grades.csv", "grades.xlsx", "report.html")


class Views:
    def __init__(
        self, review: OpenClass, writer: BackgroundWriter, renderer: Renderer, starter: Path | None
    ) -> None:
        self._review, self._writer, self._render = review, writer, renderer.render
        self._starter, self._comparer = starter, Comparer(starter)
        self._orders = Orders()

    def queue(self) -> str:
        state = self._review.state()
        cards: dict[object, Row] = {}
        for row in state.overview.queue(state.scored).alone:
            student = row.grade.student  # a team's members mostly have the same flags
            cards.setdefault((student.team or (student.key,), row.grade.flags), row)
        totals = state.overview.totals(state.scored.grades)
        return self._render("queue", state, page=_page(list(cards.values()), _CARDS), totals=totals)

    def students(self) -> str:
        state = self._review.state()
        selection = StudentSelection.of(request.args, state)
        rows = list(filter(selection.test(state), self._orders.rows(selection, state)))
        return self._render("students", state, page=_page(rows, _ROWS), found=len(rows))

    def student(self) -> str:
        state = self._review.state()
        selection = StudentSelection.of(request.args, state)
        row = _row(state, "id")
        rows, test = self._orders.rows(selection, state), selection.test(state)
        place = next(index for index, other in enumerate(rows) if other is row)
        earlier, later = list(filter(test, rows[:place])), list(filter(test, rows[place + 1 :]))
        return self._render("one_student", state, row=row, earlier=earlier, later=later)

    def feedback(self) -> Response:
        state = self._review.state()
        return Response(state.outputs.pages.feedback(_row(state, "id").grade))

    def mistakes(self) -> str:
        state = self._review.state()
        return self._render("mistakes", state, page=_page(state.overview.clusters, _CARDS))

    def comments(self) -> str:
        state = self._review.state()
        used = list(wordings_in_use(state).values())
        return self._render("comments", state, page=_page(used, _CARDS * 2))

    def similar(self) -> str:
        state = self._review.state()
        if not (result := self._comparer.result(state.saved_book)):
            return self._render("comparing", state)
        comparison, _ = result
        page = _page(comparison.groups, _ROWS // 4)
        return self._render(
            "similar", state, page=page, remarks=comparison.remarks, starter=self._starter
        )

    def pair(self) -> str:
        state = self._review.state()
        a, b = (_row(state, side).grade.student for side in "ab")
        if not (result := self._comparer.result(state.saved_book)):
            return self._render("comparing", state)
        comparison, pairs = result
        place = next((i for i, p in enumerate(pairs) if {p.a, p.b} == {a.key, b.key}), None)
        facing, problems = facing_files(comparison, a, b), comparison.problems(a.key, b.key)
        return self._render(
            "pair", state, a=a, b=b, pairs=pairs, place=place, facing=facing, problems=problems
        )

    def history(self) -> str:
        state = self._review.state()
        return self._render("history", state, page=_page(state.actions[::-1], _ROWS // 4))

    def returning(self) -> str:
        state = self._review.state()
        steps = list(return_steps(state.scored))
        return self._render("returning", state, steps=steps, out=self._review.out)

    def download(self, name: str) -> Response:
        if name not in _DOWNLOADS:
            abort(404)
        if trouble := self._writer.catch_up():
            raise JudgeError(f"{name} is not up to date: {trouble}")
        return _attachment(name, (self._review.out / name).read_bytes())

    def original(self) -> Response:
        """Send a file as it was handed in, such as a PDF."""
        key, path = _row(self._review.state(), "id").grade.student.key, request.args.get("path")
        with self._review.prepared() as prepared, ExitStack() as stack:
            for hand_in in prepared.hand_ins.get(key, ()):
                for item in (*hand_in.items, *open_uploads(hand_in, stack).files):
                    if legible(item.path) == path:
                        try:
                            return _attachment(posixpath.basename(path), item.read(MAX_INNER_MB))
                        except Unreadable as why:
                            raise UsageError(f"{path} {why}.") from None
        raise UsageError(f"{path} is no longer in {prepared.source}.")


def _row(state: ClassState, argument: str) -> Row:
    """Return the student whom a URL parameter names. A claimed hand-in's key leads to its owner."""
    key = request.args.get(argument, "")
    for choice, claimed in state.book.choices:
        if claimed and legible(claimed.key) == key:
            key = legible(choice.students[0])
    return state.rows.get(key) or abort(404, f"There is no student '{key}' in this class.")


def _page(items: Sequence[object], size: int) -> Page:
    return page_of(items, size, request.args.get("page", 1, int))


def _attachment(name: str, content: bytes) -> Response:
    # A browser must never show a student's HTML file as a page of this server.
    kind = "application/octet-stream"
    return send_file(io.BytesIO(content), kind, as_attachment=True, download_name=name)
