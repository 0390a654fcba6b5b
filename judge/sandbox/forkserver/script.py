"""Run a source file in a forked child as `python file.py` would."""

from __future__ import annotations

import _imp
import _thread
import marshal
import os
import sys

from . import exiting
from .wire import NEEDS_PLAIN_SERVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, TracebackType
    from typing import Any, NoReturn

_INT_MAX = 2**31 - 1
_THREAD_STACK_BYTES = 8 << 20
# The stack already holds the `-c` command, `serve` and `Script.run`. Before 3.12, the call of
# `exec` counts against the recursion limit too.
_OWN_DEPTH = 4 if sys.version_info < (3, 12) else 3


class Script:
    def __init__(
        self, fresh_modules: set[str], fresh_main: dict[str, Any], preloads: Sequence[str]
    ) -> None:
        """Make the server's interpreter look as it did when it had just started."""
        if preloads:
            from .preload import Preloads
        self._fresh_main = fresh_main
        self._loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
        self._kept_alive = dict(sys.modules)
        # `os.wait4` imports `resource` on every call, so the server keeps it and `run` drops it.
        for name in set(sys.modules) - fresh_modules - {"resource"}:
            del sys.modules[name]
        self._has_preloads = bool(preloads)
        if preloads:
            Preloads(preloads)
        _hide_own_depth()
        # glibc sizes a thread's stack from the main one's limit, which the judge has raised.
        _thread.stack_size(_THREAD_STACK_BYTES)
        sys.stdout.flush()

    def run(self, argv: list[str], bytecode_path: str | None) -> NoReturn:
        path = argv[0]
        del sys.modules["resource"]
        main = sys.modules["__main__"] = type(sys)("__main__")
        main.__dict__.update(
            self._fresh_main,
            __file__=path,
            __cached__=None,
            __loader__=self._loader("__main__", path),
        )
        sys.argv = argv
        sys.path.insert(0, path[: path.rindex("/")])
        failure = None
        try:
            exec(_load(path, bytecode_path), main.__dict__)
        except BaseException as error:
            failure = error
        del main
        status = 0 if failure is None else _report(failure)
        del failure
        exiting.exit_if_unnoticed(status)
        # An object's finaliser runs at exit only if all that refers to it can be collected. But a
        # preloaded module may stay alive, and `typing`, for example, keeps the program's classes.
        if self._has_preloads and exiting.finaliser_may_print():
            os._exit(NEEDS_PLAIN_SERVER)
        raise SystemExit(status)


def _load(path: str, bytecode_path: str | None) -> CodeType:
    with open(bytecode_path or path, "rb", buffering=0) as file:
        content = file.read()
    if not bytecode_path:
        return compile(content, path, "exec", dont_inherit=True)
    code: CodeType = marshal.loads(content)
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    return code


def _hide_own_depth() -> None:
    """Adjust the recursion limit, so that the server's own frames do not count against it."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def getrecursionlimit() -> int:
        return get_limit() - _OWN_DEPTH

    def setrecursionlimit(limit: int, /) -> None:
        valid = isinstance(limit, int) and 0 < limit <= _INT_MAX
        set_limit(min(limit + _OWN_DEPTH, _INT_MAX) if valid else limit)

    setrecursionlimit(get_limit())
    sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit


def _report(error: BaseException) -> int:
    """Print what the interpreter prints for an uncaught `error`; return the exit status."""
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return (error.code or 0) & 0xFF
        print(error.code, file=sys.stderr or sys.__stderr__)
        return 1
    error.__traceback__ = _without_own_frames(error.__traceback__)
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except SystemExit as leaving:
        return _report(leaving)
    except BaseException:
        sys.__excepthook__(type(error), error, error.__traceback__)
    if type(error) is KeyboardInterrupt:  # the interpreter finalises, then dies of SIGINT
        sys.excepthook = lambda *_: None
        raise error
    return 1


def _without_own_frames(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and traceback.tb_frame.f_globals is globals():
        traceback = traceback.tb_next
    entry = traceback
    while entry and entry.tb_next:
        if entry.tb_next.tb_frame.f_globals is globals():
            entry.tb_next = entry.tb_next.tb_next
        else:
            entry = entry.tb_next
    return traceback
