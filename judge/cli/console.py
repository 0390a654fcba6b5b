"""Set up the standard streams and the signals that end a command."""

import io
import os
import signal
import stat
import sys


def prepare_console() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding_for(stream), errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as after Ctrl-C
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    else:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if ignored, no child could be waited for


def _encoding_for(stream: io.TextIOWrapper) -> str | None:
    """On Windows, PowerShell and `more` read a pipe in the console's code page. A file is UTF-8."""
    if sys.platform != "win32" or stream.isatty() or os.environ.get("PYTHONIOENCODING"):
        return None
    is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    of_console = None if is_file else os.device_encoding(2) or os.device_encoding(0)
    return of_console or "utf-8"
