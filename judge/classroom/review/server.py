"""Serve the review page on this machine's loopback address, until told to stop."""

import contextlib
import logging
import secrets
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server

from judge.classroom.gradebook.chosen_files import NeedsRegrade
from judge.classroom.gradebook.saved import GRADEBOOK_FILE
from judge.classroom.judging.whole_class import GradeOptions
from judge.classroom.review.application import application
from judge.classroom.review.guard import Guard
from judge.classroom.review.late_writer import LateWriter
from judge.classroom.review.open_class import OpenClass
from judge.classroom.similarity.starter import remembered_starter
from judge.errors import JudgeError, UsageError
from judge.shell import quoted

_MAX_REQUEST_BYTES = 400_000
_SWITCH_SECONDS = 0.0005
"""Or a request would wait for the writer's thread for 5 ms after each system call."""


def serve(
    out: Path,
    port: int,
    options: GradeOptions,
    starter: Path | None,
    on_ready: Callable[[str], None],
) -> None:
    """`on_ready` gets the address."""
    if not (out / GRADEBOOK_FILE).is_file():
        raise UsageError(
            f"{out / GRADEBOOK_FILE} is not there. Name the --out folder of judge grade. If that "
            f"is {quoted(out)}, run the same judge grade once more: nothing is lost."
        )
    starter = remembered_starter(out, starter)
    review, token = OpenClass(out, options), secrets.token_urlsafe(24)
    writer = LateWriter(review)
    with contextlib.suppress(NeedsRegrade):  # the page offers it
        review.state()
    with _listener(port) as listener, writer.running():
        port = listener.getsockname()[1]
        server = create_server(
            Guard(application(review, writer, starter), token, port),
            sockets=[listener],
            max_request_body_size=_MAX_REQUEST_BYTES,
            ident="judge",
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        sys.setswitchinterval(_SWITCH_SECONDS)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        on_ready(f"http://127.0.0.1:{port}/{token}/")
        server.run()  # it returns on Ctrl-C
    if trouble := writer.catch_up():
        raise JudgeError(
            f"the decisions are stored, but the files in {out} are out of date: {trouble} "
            f"Then run judge regrade {quoted(out)}."
        )


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        why = str(error.strerror).partition(" (")[0]
        raise UsageError(f"cannot use port {port}: {why}. Leave out --port.") from None
