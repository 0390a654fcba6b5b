"""Build the review page's Flask application: its routes, its headers and its error responses."""

import os
import traceback
from http import HTTPStatus
from pathlib import Path

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from judge.classroom.gradebook.chosen_files import NeedsRegrade
from judge.classroom.gradebook.journal import ConflictError
from judge.classroom.review import deciding
from judge.classroom.review.background_writer import BackgroundWriter
from judge.classroom.review.open_class import OpenClass
from judge.classroom.review.proposal import ConfirmationNeeded
from judge.classroom.review.rendering import Renderer
from judge.classroom.review.views import Views
from judge.errors import JudgeError, UsageError
from judge.report.os_errors import describe_failure
from judge.text import visible

_HEADERS = (
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),  # each page adds its own policy
)


def application(review: OpenClass, writer: BackgroundWriter, starter: Path | None) -> Flask:
    app, renderer = Flask(__name__, static_folder=None), Renderer(review.out.name, writer)
    views = Views(review, writer, renderer, starter)
    for rule, view in (
        ("/", views.queue),
        ("/students", views.students),
        ("/student", views.student),
        ("/feedback", views.feedback),
        ("/original", views.original),
        ("/mistakes", views.mistakes),
        ("/comments", views.comments),
        ("/similar", views.similar),
        ("/pair", views.pair),
        ("/history", views.history),
        ("/return", views.returning),
        ("/download/<name>", views.download),
    ):
        app.add_url_rule(rule, view_func=view)
    app.add_url_rule("/do/regrade", "regrade", lambda: deciding.regrade(review), methods=["POST"])
    app.add_url_rule(
        "/do/<kind>", "do", lambda kind: deciding.decide(review, kind), methods=["POST"]
    )

    @app.after_request
    def finish(response: Response) -> Response:
        writer.wake()  # any request may be the first to see an edit of overrides.csv
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> tuple[Response | str, int]:
        message, status = _explanation(error)
        message = visible(message, keep="\n")
        if isinstance(error, ConfirmationNeeded):
            answers = list(error.answers.items())
            return jsonify(message=message, field=error.field, answers=answers), status
        if request.method == "POST":
            return jsonify(message=message), status
        return renderer.error(message, may_regrade=isinstance(error, NeedsRegrade)), status

    return app


def _explanation(error: Exception) -> tuple[str, int]:
    """Return the message and the HTTP status for an error."""
    if isinstance(error, HTTPException):
        return error.description or error.name, error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    if isinstance(error, ConfirmationNeeded):
        return str(error), HTTPStatus.PRECONDITION_REQUIRED
    if isinstance(error, ConflictError):
        return str(error), HTTPStatus.CONFLICT
    if isinstance(error, UsageError):
        return str(error), HTTPStatus.UNPROCESSABLE_ENTITY
    if isinstance(error, JudgeError | OSError):
        return describe_failure(error), HTTPStatus.INTERNAL_SERVER_ERROR
    if os.environ.get("JUDGE_DEBUG"):
        traceback.print_exception(error)
    message = f"A bug in judge: {error!r}. JUDGE_DEBUG=1 shows where."
    return message, HTTPStatus.INTERNAL_SERVER_ERROR
