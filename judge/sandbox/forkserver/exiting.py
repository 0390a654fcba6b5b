"""End a finished Python program quickly, if skipping the interpreter's clean-up changes nothing.

The server has called `gc.freeze`, so `gc` lists only the program's objects.
"""

from __future__ import annotations

import _io
import _thread
import gc
import os
import sys

_QUIET = (type(_ for _ in ()), _io.BytesIO, _io.StringIO, _io.FileIO, _io.BufferedReader)


def exit_if_unnoticed(status: int) -> None:
    """Flush the streams and exit at once, unless the program could notice the difference.

    Finalisation costs a third of a cold start, and nearly always does nothing but flush.
    """
    if _finalisation_matters():
        return
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            if stream is not None and not stream.closed:
                stream.flush()
        if ctypes := sys.modules.get("ctypes"):  # flush the C library's streams too
            ctypes.pythonapi.fflush(None)
    except Exception:
        return  # the flush will fail again in finalisation, which reports the error
    os._exit(status)


def _finalisation_matters() -> bool:
    """True if there is a thread to join, an exit handler or a finaliser to run."""
    modules = sys.modules
    threading, atexit = modules.get("threading"), modules.get("atexit")
    try:
        if _thread._count() or (threading and threading.active_count() > 1):
            return True
        if atexit and atexit._ncallbacks():
            return True
    except AttributeError:  # the program has a module of its own by that name
        return True
    if "gc" in modules:  # `gc.freeze` would hide objects from the scan
        return True
    return any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))


def finaliser_may_print() -> bool:
    """True if a buffer is open for writing, or one of the program's objects has a `__del__`."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    kinds.difference_update(_QUIET)
    return bool(kinds) and any(_may_print(one) for one in objects if type(one) in kinds)


def _may_print(finalised: object) -> bool:
    if type(finalised) is not _io.TextIOWrapper and type(finalised) is not _io.BufferedWriter:
        return True
    try:
        return finalised.writable()
    except Exception:  # closed, or detached
        return False
