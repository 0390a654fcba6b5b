"""Read what Python wrote to stderr: tracebacks, and the stack dump of a stopped run."""

import re
import signal

from msgspec.structs import replace

from judge.languages.crash import Crash, Ending
from judge.languages.places import place_in
from judge.model.diagnosis import Place
from judge.model.program import DRIVER_PATH, Source
from judge.model.result import RunOutcome

_TRACEBACK = "Traceback (most recent call last):\n"
_DUMP_HEADINGS = ("Fatal Python error: ", "Windows fatal exception: ")
_DUMPED_THREAD = r"(Current thread|Thread|Stack) (0x[^\n]* )?\(most recent call first\):"
_THREADING = ("/threading.py", "\\threading.py")
_FRAME = r'^  File "(.+)", line (\d+),? in .+\n?(?:    (.*))?'
_MISSING = (
    r"ModuleNotFoundError: No module named '([^']+)'"
    r"|ImportError: cannot import name '(\w+)'"
    r"|AttributeError: module '[^']+' has no attribute '(\w+)'"
    r"|FileNotFoundError: [^']*'([^']+)'"
    r"|NameError: name '(\w+)'"
)


def read_ending(outcome: RunOutcome, source: Source) -> Ending:
    stderr, running = _split_dump(outcome.stderr.decode(errors="surrogateescape"), source)
    crash = None if outcome.stopped else _last_crash(stderr, source)
    if not crash or not (outcome.exit_code or crash.in_thread):
        return Ending(stderr, None, running)
    if source.driver:
        from judge.languages.python.driver_crashes import with_driver_fault

        crash = with_driver_fault(crash, stderr, source, source.driver)
    explains_exit = outcome.exit_code in (1, -signal.SIGINT)
    return Ending(stderr, replace(crash, explains_exit=explains_exit), running)


def _last_crash(stderr: str, source: Source) -> Crash | None:
    _, found, text = stderr.rpartition(_TRACEBACK)
    report = re.search(r"^[^\s.].*", text, re.M)
    if not found or not report:
        return None
    frames = _frames(text[: report.start()], source)
    in_thread = bool(frames) and frames[0].file.endswith(_THREADING)
    place = _own_frame(frames, source)
    in_driver = bool(source.driver) and any(frame.file == DRIVER_PATH for frame in frames)
    if not (in_thread or place or in_driver):
        return None  # not the interpreter's: it would have named the program
    lack = re.match(_MISSING, report[0])
    missing = lack[lack.lastindex or 0] if lack else None
    exception = report[0].partition(":")[0]
    return Crash(exception, report[0], frames, place, missing, in_thread)


def was_refused_memory(stderr: bytes, source: Source) -> bool:
    """Whether an uncaught error came from an allocation, rather than from a `raise` statement."""
    if b"MemoryError" not in stderr and b"[Errno 12]" not in stderr:
        return False
    crash = _last_crash(stderr.decode(errors="replace"), source)
    if not crash or not (crash.exception.endswith("MemoryError") or "[Errno 12]" in crash.report):
        return False
    from judge.languages.python.tokens import names_in

    return "raise" not in names_in(crash.frames[-1].code)


def _split_dump(stderr: str, source: Source) -> tuple[str, Place | None]:
    """(stderr without the dump, the program's innermost line in the thread that was at work)"""
    heading = max(map(stderr.rfind, _DUMP_HEADINGS))
    if not (thread := re.compile(_DUMPED_THREAD).search(stderr, max(heading, 0))):
        return stderr, None
    before, dump = stderr[: heading if heading >= 0 else thread.start()], stderr[thread.start() :]
    stacks = [_frames(thread, source)[::-1] for thread in dump.split("\n\n")]
    # A thread that waits for another ends inside `threading`; prefer one that does not.
    stacks.sort(key=lambda frames: not frames or frames[-1].file.endswith(_THREADING))
    return before, next(filter(None, (_own_frame(frames, source) for frames in stacks)), None)


def _own_frame(frames: tuple[Place, ...], source: Source) -> Place | None:
    """The innermost frame at a line that the program's own files have."""
    names = {name for name, _ in source.files}
    own = (frame for frame in reversed(frames) if frame.file in names)
    return next(filter(None, (place_in(source, frame.file, frame.line) for frame in own)), None)


def _frames(text: str, source: Source) -> tuple[Place, ...]:
    # A stack dump writes names in ASCII, with escapes.
    files = {ascii(name)[1:-1]: (name, content) for name, content in source.files}
    frames = []
    for file, number, code in re.findall(_FRAME, text, re.M):
        name, content = files.get(file) or files.get(ascii(file)[1:-1]) or (file, b"")
        own_code = b"".join(content.splitlines()[int(number) - 1 : int(number)])
        shown = code or own_code.decode("utf-8-sig", errors="replace")
        frames.append(Place(name, int(number), shown.strip()))
    return tuple(frames)
