"""Write the message for an error of the operating system: the file, the cause, what to do."""

import errno
import sys


def describe_failure(error: Exception) -> str:
    """Return the message for an error. An `OSError` gets its file name and advice."""
    cause = error
    if isinstance(error.__cause__, OSError) and str(error) == str(error.__cause__):
        cause = error.__cause__  # the error only repeats this OSError's message
    if not isinstance(cause, OSError) or not cause.strerror:
        return str(error)
    place = f"{cause.filename}: " if cause.filename else ""
    return f"{place}{cause.strerror}. {_advice(cause)}".rstrip()


def _advice(error: OSError) -> str:
    match error.errno:
        case errno.EACCES if error.filename and sys.platform == "win32":
            return (
                "Close any program or window that has it, or a file in it, open. "
                "Or work in a folder of your own."
            )
        case errno.EACCES | errno.EPERM if error.filename:
            return "Get permission for it and its folder, or work in a folder of your own."
        case errno.EROFS:
            return "Work in a folder on a disk that can be written to."
        case errno.ENOSPC | errno.EDQUOT if error.filename:
            return "Make room on that disk, and run the command again."
        case errno.ENOSPC | errno.EDQUOT:
            return "Make room for the output and in the temporary folder, and run it again."
    return ""
