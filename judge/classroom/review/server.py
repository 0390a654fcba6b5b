"""Serve the review page on the loopback address, to the person who has its secret URL."""

import contextlib
import hmac
import html
import logging
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server
from werkzeug.wrappers import Response

from judge.classroom.gradebook.chosen_files import NeedsRegrade
from judge.classroom.gradebook.saved import GRADEBOOK_FILE
from judge.classroom.judging.whole_class import GradeOptions
from judge.classroom.review.application import application
from judge.classroom.review.background_writer import BackgroundWriter
from judge.classroom.review.open_class import OpenClass
from judge.classroom.similarity.starter import remembered_starter
from judge.errors import JudgeError, UsageError
from judge.shell import quoted

_MAX_REQUEST_BYTES = 400_000
_SWITCH_SECONDS = 0.0005
"""The interval at which Python switches threads.

With the default, a request waits 5 ms for the writer's thread after each system call.
"""


def serve(
    out: Path,
    port: int,
    options: GradeOptions,
    starter: Path | None,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C or SIGTERM. `on_ready` is called with the page's URL."""
    if not (out / GRADEBOOK_FILE).is_file():
        raise UsageError(
            f"{out / GRADEBOOK_FILE} is not there. Name the --out folder of judge grade. If that "
            f"is {quoted(out)}, run the same judge grade once more: nothing is lost."
        )
    starter = remembered_starter(out, starter)
    review, token = OpenClass(out, options), secrets.token_urlsafe(24)
    writer = BackgroundWriter(review)
    with contextlib.suppress(NeedsRegrade):  # the page will offer to regrade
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


class Guard:
    """This WSGI wrapper refuses every request whose path does not start with the secret token.

    A cookie cannot hold the token, because a browser sends it to every port of this machine.
    """

    def __init__(self, application: WSGIApplication, token: str, port: int) -> None:
        self._application, self._token = application, token
        ending = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{ending}", f"localhost{ending}"}

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        host, origin = environ.get("HTTP_HOST", ""), environ.get("HTTP_ORIGIN")
        token, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        # Another website can point its host name at this machine, or send forms to this port.
        is_ours = host in self._hosts and origin in (None, f"http://{host}")
        if not (is_ours and hmac.compare_digest(token.encode(), self._token.encode())):
            text = "Open the whole address that judge review printed. It is new at each start.\n"
            return Response(text, 403)(environ, start)
        return self._application(
            {**environ, "SCRIPT_NAME": f"/{token}", "PATH_INFO": slash + rest}, start
        )


@contextlib.contextmanager
def opened_in_browser(address: str, folder: Path) -> Iterator[None]:
    """Open the page in a browser, through a private file that redirects to `address`.

    The address holds the token, and other users can read a browser's arguments. The file is put in
    `folder`, because a confined browser may not see the system's temporary folder.
    """
    link = html.escape(address)
    descriptor, name = tempfile.mkstemp(".html", "open-review-", folder)  # only we can read it
    page = Path(name).resolve()
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={link}">')
            file.write(f'<a href="{link}">Open the review page</a>')
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
    finally:
        page.unlink(missing_ok=True)
