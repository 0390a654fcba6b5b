"""Turn the exception that failed a test into facts for the judge."""

from __future__ import annotations

import traceback
from typing import Any

from .imports import Files

_MAX_FRAMES = 40
_MAX_CHARACTERS = 4000


def describe_failure(error: BaseException, files: Files) -> dict[str, Any]:
    """Return the exception's type and text, and its frames in the teacher's and student's files."""
    kind = type(error)
    name = kind.__qualname__
    if kind.__module__ not in ("builtins", "__main__", files.module):
        name = f"{kind.__module__}.{name}"
    calls = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        calls.append((error.filename, error.lineno or 0, "<module>"))
    frames = []
    for path, line, function in calls:
        student, teacher = files.student_file(path), files.teacher_file(path)
        if student or teacher:
            frames.append([student or teacher, line or 0, function, bool(student)])
    if len(frames) > _MAX_FRAMES:
        del frames[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2]
    return {"exception": name, "text": files.without_folders(_text_of(error)), "frames": frames}


def _text_of(error: BaseException) -> str:
    try:
        return str(error)[:_MAX_CHARACTERS]
    except Exception:  # the solution's own `__str__` is broken
        return ""
