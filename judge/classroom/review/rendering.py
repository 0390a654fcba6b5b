"""Fill the review page's templates, which build on those of the report."""

from functools import cache

from flask import request

from judge.classroom.gradebook.phrases import shown
from judge.classroom.output.pages import Templates
from judge.classroom.review import offers
from judge.classroom.review.background_writer import BackgroundWriter
from judge.classroom.review.commenting import wordings_in_use
from judge.classroom.review.highlight import Highlighter
from judge.classroom.review.proposal import describe_for_class
from judge.classroom.review.selection import StudentSelection, cluster_id
from judge.classroom.review.state import ClassState


class Renderer:
    """This renders the pages. It sets up the templates again whenever the gradebook changes."""

    def __init__(self, title: str, writer: BackgroundWriter) -> None:
        self._title, self._writer, self._highlighter = title, writer, Highlighter()
        self._bookless = self._new_templates(None)
        self._templates = self._bookless

    def render(self, name: str, state: ClassState, **values: object) -> str:
        templates = self._templates
        if templates.book is not state.book:
            templates = self._templates = self._new_templates(state)
        selection = StudentSelection.of(request.args, state)
        return templates.render(
            f"{name}.html",
            state=state,
            queue=state.overview.queue(state.scored),
            selection=selection,
            link=selection.link("student", "id"),
            trouble=self._writer.trouble,
            wordings=cache(lambda: wordings_in_use(state)),
            **values,
        )

    def error(self, message: str, *, may_regrade: bool) -> str:
        return self._bookless.render(
            "error.html", message=message, may_regrade=may_regrade, root=request.script_root
        )

    def _new_templates(self, state: ClassState | None) -> Templates:
        book = state.book if state else None
        templates = Templates(self._title, book, self._highlighter.read, __package__)
        templates.environment.filters.update(
            teammates=offers.teammates,
            decided_for_class=offers.decided_for_class,
            cluster_id=cluster_id,
            as_decided=shown,
            describe_for_class=describe_for_class,
            missing_and_not_excused=offers.missing_and_not_excused,
            was_late=offers.was_late,
            has_only_own_flags=offers.has_only_own_flags,
            possible_owners=offers.possible_owners,
            comments_given=offers.comments_given,
        )
        return templates
