"""Have Python say which line it is running when the judge asks, as SIGABRT does elsewhere.

It runs in the contestant's interpreter: Python 3.8, standard library only.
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
    os.write(2, b"Fatal Python error: stopped\n\n")
    faulthandler.dump_traceback(2)
    os._exit(1)


sys.path.remove(os.environ.pop("PYTHONPATH"))
_thread.start_new_thread(_dump_when_asked, (int(os.environ.pop("JUDGE_STOP_EVENT")),))
del sys.modules[__name__]
__import__(__name__)  # the interpreter's own, if it has one
