"""Read what Python wrote to stderr: tracebacks, and the stack dump of a stopped run."""

import re

from msgspec import Struct

from judge.model.program import Source

_TRACEBACK = "Traceback (most recent call last):\n"
_DUMP = "Fatal Python error: "
_FRAME = r'^  File "(.+)", line (\d+),? in (.+)\n?(?:    (.*))?'
_MISSING = (
    r"ModuleNotFoundError: No module named '([^']+)'"
    r"|ImportError: cannot import name '(\w+)'"
    r"|AttributeError: module '[^']+' has no attribute '(\w+)'"
    r"|FileNotFoundError: [^']*'([^']+)'"
    r"|NameError: name '(\w+)'"
)


class Frame(Struct, frozen=True):
    file: str
    line: int
    function: str
    code: str


class Crash(Struct, frozen=True):
    """An uncaught exception."""

    frames: tuple[Frame, ...]
    exception: str
    """The line that names it, such as `ValueError: ...`."""
    in_thread: bool

    @property
    def kind(self) -> str:
        return self.exception.partition(":")[0].rpartition(".")[2]

    @property
    def missing(self) -> str | None:
        """The module, name or file that was not there."""
        found = re.match(_MISSING, self.exception)
        return found[found.lastindex or 0] if found else None


def last_crash(stderr: str, source: Source) -> Crash | None:
    _, found, text = stderr.rpartition(_TRACEBACK)
    exception = re.search(r"^[^\s.].*", text, re.M)
    if not found or not exception:
        return None
    frames = _frames(text[: exception.start()], source)
    in_thread = bool(frames) and frames[0].file.endswith("/threading.py")
    if not in_thread and not own_frame(frames, source):
        return None  # not the interpreter's: it would have named the program
    return Crash(frames, exception[0], in_thread)


def was_refused_memory(stderr: bytes, source: Source) -> bool:
    """Whether an uncaught error came from an allocation, rather than from a `raise` statement."""
    if b"MemoryError" not in stderr and b"[Errno 12]" not in stderr:
        return False
    crash = last_crash(stderr.decode(errors="replace"), source)
    if not crash or not (crash.kind.endswith("MemoryError") or "[Errno 12]" in crash.exception):
        return False
    return not re.search(r"(^|[:;])\s*raise\b", crash.frames[-1].code.partition("#")[0])


def split_dump(stderr: str, source: Source) -> tuple[str, Frame | None]:
    """(stderr without the dump, the program's innermost line in the thread that was at work)"""
    before, found, dump = stderr.rpartition(_DUMP)
    if not found or "most recent call first" not in dump:
        return stderr, None
    stacks = [_frames(thread, source)[::-1] for thread in dump.split("\n\n")]
    # A thread that waits for another ends inside `threading`; prefer one that does not.
    stacks.sort(key=lambda frames: not frames or frames[-1].file.endswith("/threading.py"))
    return before, next(filter(None, (own_frame(frames, source) for frames in stacks)), None)


def own_frame(frames: tuple[Frame, ...], source: Source) -> Frame | None:
    """The innermost frame that is in the program's own files."""
    names = {name for name, _ in source.files}
    return next((frame for frame in reversed(frames) if frame.file in names), None)


def _frames(text: str, source: Source) -> tuple[Frame, ...]:
    # A stack dump writes names in ASCII, with escapes.
    files = {ascii(name)[1:-1]: (name, content) for name, content in source.files}
    frames = []
    for file, number, function, code in re.findall(_FRAME, text, re.M):
        name, content = files.get(file) or files.get(ascii(file)[1:-1]) or (file, b"")
        own_code = b"".join(content.splitlines()[int(number) - 1 : int(number)])
        shown = code or own_code.decode("utf-8-sig", errors="replace")
        frames.append(Frame(name, int(number), function, shown.strip()))
    return tuple(frames)
