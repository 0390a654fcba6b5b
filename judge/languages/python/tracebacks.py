"""Read what Python wrote to stderr, a traceback or a stack dump, into an `Ending`."""

import re
import signal

from msgspec.structs import replace

from judge.languages.crash import Crash, Ending, Frame
from judge.languages.places import place_in
from judge.model.diagnosis import Place
from judge.model.program import DRIVER_PATH, Source
from judge.model.result import RunOutcome

_TRACEBACK = "Traceback (most recent call last):\n"
_DUMP_HEADINGS = ("Fatal Python error: ", "Windows fatal exception: ")
_DUMPED_THREAD = r"(Current thread|Thread|Stack) (0x[^\n]* )?\(most recent call first\):"
_THREADING = ("/threading.py", "\\threading.py")
_FRAME = r'^  File "(.+)", line (\d+),? in (.+)\n?(?:    (.*))?'
_MAX_CODE_LENGTH = 2000  # a frame's code is lexed later, with no deadline
# These are the interpreter's own messages.
_MISSING = (
    r"ModuleNotFoundError: No module named '(?P<name>[^']+)'",
    r"ImportError: cannot import name '(?P<name>\w+)'(?: from '(?P<module>[^']+)')?",
    r"AttributeError: module '(?P<module>[^']+)' has no attribute '(?P<name>\w+)'",
    r"FileNotFoundError: [^']*'(?P<name>[^']+)'",
    r"NameError: name '(?P<name>\w+)'",
)
_MISCALLED = r"TypeError: (?:\w+\.)*(\w+)\(\) (?:takes|missing|got)"


def read_ending(outcome: RunOutcome, source: Source) -> Ending:
    ending = _without_dump(outcome.stderr.decode(errors="surrogateescape"), source)
    crash = None if outcome.stopped else _last_crash(ending.stderr, source)
    if not crash or not (outcome.exit_code or crash.in_thread):
        return ending
    if source.driver:
        from judge.languages.python.driver import with_driver_fault

        crash = with_driver_fault(crash, ending.stderr, source, source.driver)
    explains_exit = outcome.exit_code in (1, -signal.SIGINT)
    return replace(ending, crash=replace(crash, explains_exit=explains_exit))


def _last_crash(stderr: str, source: Source) -> Crash | None:
    _, found, text = stderr.rpartition(_TRACEBACK)
    report = re.search(r"^[^\s.].*", text, re.M)
    if not found or not report:
        return None
    frames = _frames(text[: report.start()], source)
    in_thread = bool(frames) and frames[0].file.endswith(_THREADING)
    place = _innermost_own_line(frames, source)
    in_driver = bool(source.driver) and any(frame.file == DRIVER_PATH for frame in frames)
    if not (in_thread or place or in_driver):
        return None  # the program printed this text: a real traceback would name one of its files
    return replace(read_report(report[0]), frames=frames, place=place, in_thread=in_thread)


def read_report(report: str) -> Crash:
    """Return the facts in a traceback's last line, such as `NameError: name 'x' ...`."""
    crash = Crash(report.partition(":")[0], report, involves_none="NoneType" in report)
    for pattern in _MISSING:
        if found := re.match(pattern, report):
            return replace(
                crash, missing=found["name"], missing_from=found.groupdict().get("module")
            )
    if found := re.match(_MISCALLED, report):
        return replace(crash, miscalled=found[1])
    return crash


def was_refused_memory(stderr: bytes, source: Source) -> bool:
    """True if the program died of a failed allocation, and did not `raise` that error itself."""
    if b"MemoryError" not in stderr and b"[Errno 12]" not in stderr:
        return False
    crash = _last_crash(stderr.decode(errors="replace"), source)
    if not crash or not (crash.exception.endswith("MemoryError") or "[Errno 12]" in crash.report):
        return False
    from judge.syntax.python.tokens import names_in

    return "raise" not in names_in(crash.frames[-1].code)


def _without_dump(stderr: str, source: Source) -> Ending:
    """Cut the stack dump off stderr, and take from it the line that the program was running."""
    heading = max(map(stderr.rfind, _DUMP_HEADINGS))
    first_thread = re.compile(_DUMPED_THREAD).search(stderr, max(heading, 0))
    if not first_thread:
        return Ending(stderr)
    dump_start = heading if heading >= 0 else first_thread.start()
    threads = stderr[first_thread.start() :].split("\n\n")
    stacks = [_frames(thread, source)[::-1] for thread in threads]
    # A thread that waits for another ends inside `threading`; prefer one that does not.
    stacks.sort(key=lambda frames: not frames or frames[-1].file.endswith(_THREADING))
    places = (_innermost_own_line(frames, source) for frames in stacks)
    return Ending(stderr[:dump_start], running=next(filter(None, places), None))


def _innermost_own_line(frames: tuple[Frame, ...], source: Source) -> Place | None:
    """Return the place of the innermost frame whose line exists in the program's own files."""
    names = {name for name, _ in source.files}
    for frame in reversed(frames):
        if frame.file in names and (place := place_in(source, frame.file, frame.line)):
            return place
    return None


def _frames(text: str, source: Source) -> tuple[Frame, ...]:
    # A stack dump writes names in ASCII, with escapes.
    files = {ascii(name)[1:-1]: (name, content) for name, content in source.files}
    frames = []
    for file, number, function, code in re.findall(_FRAME, text, re.M):
        name, content = files.get(file) or files.get(ascii(file)[1:-1]) or (file, b"")
        own_code = b"".join(content.splitlines()[int(number) - 1 : int(number)])
        shown = code or own_code.decode("utf-8-sig", errors="replace")
        is_top_level = function.strip() == "<module>"
        frames.append(Frame(name, int(number), shown.strip()[:_MAX_CODE_LENGTH], is_top_level))
    return tuple(frames)
