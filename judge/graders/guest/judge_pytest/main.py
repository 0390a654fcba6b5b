"""Take one request from the judge, carry it out, and answer with signed messages.

A fork server imports this module once, so each test starts with pytest loaded and configured.
"""

from __future__ import annotations

import marshal
import os
import random
import sys
import time
from hashlib import blake2b
from json import dumps
from typing import Any, NoReturn

from . import WORKDIR, gradescope, scripts
from .failures import describe_failure
from .imports import Files, Importer
from .rewriting import compile_tests
from .session import PytestSession
from .shortcut import passes_directly
from .watch import Watch, follow_returns

STAYS_IMPORTED = True
"""This tells a fork server not to hide the module from its children."""
# A fork server has "/" as its working folder, and its children's scratch folder as its home.
_SESSION = PytestSession(
    os.getcwd() if WORKDIR in os.getcwd() else os.path.join(os.environ.get("HOME", ""), WORKDIR)
)
gradescope.install()


class _Channel:
    """Messages to the judge. They share stdout with the solution, so each has a signature."""

    def __init__(self, key: bytes) -> None:
        self._key, self._descriptor = key, os.dup(1)

    def send(self, **message: object) -> None:
        text = dumps(message).encode()
        signature = blake2b(text, key=self._key, digest_size=16).hexdigest().encode()
        with open(self._descriptor, "wb", closefd=False) as stream:
            stream.write(b"\n\x1e" + signature + text + b"\n")


def main() -> NoReturn:
    request = _take_request()
    if request["action"] == "compile":
        entry = marshal.dumps(compile(request["entry"], "", "exec", dont_inherit=True))
        sys.stdout.buffer.write(marshal.dumps((entry, compile_tests(request["sources"])), 4))
        _leave()
    channel, root = _Channel(request["key"]), os.getcwd()
    if request["is_cold"]:
        channel.send(start_seconds=time.process_time())
    session = _SESSION if _SESSION.root == root else PytestSession(root)
    files = Files(request, os.path.dirname(sys.path.pop(0)), root)
    sys.path.insert(0, root)
    sys.argv = ["pytest"]
    gradescope.set_submission(root)
    scripts.install(files)
    watch = Watch(files, channel.send, teacher_uses_any=request["teacher_uses_any"])
    Importer(files, request["code"], watch).install()
    random.seed(request["seed"])  # for the same parameters, and the same verdict, on every run
    if request["action"] == "list":
        tests = session.list_tests(request["file"])
        if not files.stand_alone:
            tests = [{**test, "shortcut": ""} for test in tests]
        failure = describe_failure(session.error, files) if session.error else None
        channel.send(tests=tests, failure=failure)
    else:
        returns = follow_returns(files) if request.get("follows_returns") else []
        watch.start(checks_runner=request["names_runner"])
        report = _run(session, request, files)
        watch.finish(has_earned=report["status"] == "passed" or bool(report.get("score")))
        _flush()
        channel.send(report=report, last_return=returns[-1] if returns else None)
    _leave()


def _take_request() -> dict[str, Any]:
    """Read the request, which holds the key, and leave an empty input to the solution."""
    with open(0, "rb", closefd=False) as stream:
        request: dict[str, Any] = marshal.loads(stream.read())
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    return request


def _run(session: PytestSession, request: dict[str, Any], files: Files) -> dict[str, Any]:
    if shortcut := request.get("shortcut"):
        path = os.path.join(session.root, *request["file"].split("/"))
        has_passed, score = passes_directly(path, shortcut)
        return {"status": "passed" if has_passed else "failed", "score": score}
    test = request["file"], request["name"], request["position"]
    status = session.run_test(*test, stands_alone=files.stand_alone)
    report: dict[str, Any] = {"status": status, "score": session.score}
    if session.error:
        report["failure"] = describe_failure(session.error, files)
    return report


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


def _leave() -> NoReturn:
    """End at once, so that no thread or exit handler of the solution runs after the report."""
    _flush()
    os._exit(0)
