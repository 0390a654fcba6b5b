"""Make Python on Windows act as on Linux. Above all, it prints its stack when it is stopped.

This file runs in the contestant's interpreter, so it keeps to Python 3.8 and the standard library.
"""

import _thread
import _winapi
import faulthandler
import os
import sys


def _dump_when_asked(event: int) -> None:
    try:
        _winapi.WaitForSingleObject(event, _winapi.INFINITE)
    except OSError:  # a launcher in between did not pass the handle on
        return
    faulthandler.dump_traceback(2)
    os._exit(1)


def _stack_size(size: int = 0) -> int:
    """Cap a thread's stack: the usual `stack_size(1 << 28)` is just too much for Windows."""
    return _set_stack_size(min(size, (1 << 28) - (1 << 16)))


_set_stack_size, _thread.stack_size = _thread.stack_size, _stack_size
sys.path.remove(os.environ.pop("PYTHONPATH").split(os.pathsep)[0])
_thread.start_new_thread(_dump_when_asked, (int(os.environ.pop("JUDGE_STOP_EVENT")),))
del sys.modules[__name__]
__import__(__name__)  # run the interpreter's own `sitecustomize`, if it has one
