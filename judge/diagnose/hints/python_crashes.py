"""Hints for the usual uncaught exceptions, and for what the sandbox refuses."""

import re
from itertools import pairwise

from judge.diagnose.hints import python_exceptions
from judge.diagnose.hints.python_syntax import PYTHON_2
from judge.diagnose.hints.rules import first_match
from judge.languages.crash import Crash
from judge.languages.python.tokens import names_in, significant_tokens
from judge.model.diagnosis import Hint
from judge.model.program import Language, Program
from judge.model.result import RunOutcome

PAST_THE_END = Hint(
    "reads past the end of the input",
    "The program reads more lines than the input has. Check the input format, and remove any "
    "input() that only waits for Enter.",
)
BLANK_INPUT = Hint(
    "trips over an empty input line",
    "An empty line, or the end of the input, was read as a number. "
    "sys.stdin.read().split() gives all the values, however they are laid out.",
)
WHOLE_LINE = Hint(
    "converts a whole line to one number",
    "The line holds several numbers. Split it first: map(int, input().split()).",
)
EACH_CHARACTER = Hint(
    "converts a line character by character",
    "A space was read as a number, as happens when a line is taken character by character. "
    "Split it into its values first: input().split().",
)
STILL_TEXT = Hint(
    "computes with text",
    "A value is text where a number is needed. What input() gives is text too: convert it with "
    "int() or map(int, ...).",
)
NO_RESULT = Hint(
    "uses a result that is None",
    "A value is None. If a function gave it, that function ended without returning a result: "
    "a `return` is missing, or its search found nothing for this input. Methods such as sort() "
    "and append() change their list and give None.",
)
RECURSION = Hint(
    "recursion too deep",
    "The recursion went past Python's limit. Check that it ends; if it does, raise the limit "
    "with sys.setrecursionlimit, or use a loop.",
)
C_RECURSION = Hint(
    "recursion through C too deep",
    "From 3.12 on, CPython caps recursion that passes through C code such as lru_cache, whatever "
    "sys.setrecursionlimit says. Cache in a dict, or use a loop.",
)
MISSING_MODULE = Hint(
    "imports a missing module",
    "That module is not installed for this interpreter. If it is your own, hand it in too. "
    "If another Python has it, `judge run --python PATH` uses that one.",
)
BREAKPOINT = Hint(
    "stops in the debugger",
    "breakpoint() started the debugger, which took the input for its commands. Remove it, and "
    "print to stderr instead: print(..., file=sys.stderr).",
)
SHADOWED_MODULE = Hint(
    "file named like a module",
    "The file has the name of a module that it imports, so it imports itself. Rename it.",
)
OPENS_FILE = Hint(
    "reads a file instead of standard input",
    "There is no such file here. Read from standard input: input() or sys.stdin.",
)
NO_THREAD = Hint(
    "cannot start a thread",
    "There is no room for another thread's stack. Use fewer threads or a smaller stack_size.",
)
THREAD_CRASH = Hint(
    "crashes in a thread", "A thread crashed, which leaves the exit code at 0. See its traceback."
)
NO_PROCESSES = Hint(
    "starts a process",
    "The sandbox refused to start a process. subprocess, os.system, os.fork and multiprocessing "
    "do not work here; threads do.",
)
NO_NETWORK = Hint("uses the network", "The sandbox refused to open a socket: there is no network.")
NO_FILES = Hint(
    "opens a file outside its folder",
    "The sandbox refused that file. A program may read its own files and the interpreter's, and "
    "write only in its working folder.",
)
NO_METADATA = Hint(
    "changes a file's permissions or times",
    "The sandbox refused to change a file's permissions, owner or times. "
    "To copy a file, use shutil.copyfile.",
)
NO_SIGNALS = Hint(
    "signals or limits another process",
    "The sandbox refused to signal another process or to change its limits.",
)
NO_SUCH_CALL = Hint(
    "makes a refused system call",
    "The sandbox refused the system call on the traceback's last line.",
)
_CACHE_DECORATORS = frozenset({("@", "cache"), ("@", "functools")})


def hint_for(crash: Crash, outcome: RunOutcome, program: Program) -> Hint | None:
    return (
        (_refusal_in(crash) if outcome.confined else None)
        or _mistake_in(crash, program)
        or (THREAD_CRASH if crash.in_thread else None)
        or first_match(python_exceptions.RULES, crash.report)
    )


def hint_for_silent_exit(outcome: RunOutcome, program: Program) -> Hint | None:
    """From 3.14 on, the debugger ends the program with no traceback."""
    text = program.source.main_text
    if outcome.exit_code != 1 or not (b"breakpoint" in text or b"set_trace" in text):
        return None
    words = pairwise(word for word in significant_tokens(text.decode(errors="replace")) if word)
    return None if {("breakpoint", "("), ("set_trace", "(")}.isdisjoint(words) else BREAKPOINT


def _mistake_in(crash: Crash, program: Program) -> Hint | None:
    text, names = crash.report, names_in(crash.frames[-1].code)
    entry, language = program.source.entry, program.language
    match crash.exception.rpartition(".")[2]:
        case "EOFError" if "when reading a line" in text:
            return PAST_THE_END
        case "ValueError" if text.endswith((": ' '", ": b' '")):
            return EACH_CHARACTER
        case "ValueError" if re.search(r"(base 10|to float): b?'(\\[rn]| )*'$", text):
            return BLANK_INPUT
        case "ValueError" if "got 0)" in text and "split" in names:
            return BLANK_INPUT
        case "ValueError" if re.search(r"(base 10|to float): b?'[-\d.]+ +[-\d]", text):
            return WHOLE_LINE
        case "TypeError" | "AttributeError" if "'NoneType'" in text:
            return NO_RESULT
        case "TypeError" if re.search(
            r"'int' and 'str'|'str' and 'int'|'str' object .* integer", text
        ):
            return STILL_TEXT if "for +" not in text else None  # `+` may be meant to join texts
        case "RecursionError":
            capped = language.name == "python" and _minor(language) >= 12
            return (
                C_RECURSION
                if capped and _recurses_through_c(program.source.main_text)
                else RECURSION
            )
        case "BdbQuit":
            return BREAKPOINT
        case "ModuleNotFoundError":
            return MISSING_MODULE
        case "AttributeError" | "ImportError" if f"module '{entry.removesuffix('.py')}'" in text:
            return SHADOWED_MODULE
        case "NameError" if re.search(r"'(raw_input|xrange|unicode|long)' is not", text):
            return PYTHON_2
        case "FileNotFoundError" if "open" in names:
            return OPENS_FILE
        case "RuntimeError" if "start new thread" in text:
            return NO_THREAD
    return None


def _refusal_in(crash: Crash) -> Hint | None:
    """Which of the sandbox's rules a confined program ran into, if it did."""
    number = re.match(r"[\w.]+: (?:<urlopen error )?\[Errno (-?\d+)\]", crash.report)
    if not number or number[1] not in ("1", "13", "18", "38", "-2", "-3", "-11"):
        return None
    libraries = " ".join(frame.file for frame in crash.frames if frame.file.startswith("/"))
    names = " ".join(names_in(crash.frames[-1].code))
    if re.search(r"/(subprocess\.py|multiprocessing/)", libraries):
        return NO_PROCESSES
    if re.search(r"/(socket\.py|urllib/)", libraries) or number[1].startswith("-"):
        return NO_NETWORK
    if number[1] in ("13", "18") or "truncate" in names:
        return NO_FILES
    for pattern, hint in (
        (r"fork|spawn", NO_PROCESSES),
        (r"socket|\b(connect|bind|sendto)\b", NO_NETWORK),
        (r"chmod|chown|utime|xattr", NO_METADATA),
        (r"kill|prlimit", NO_SIGNALS),
    ):
        if re.search(pattern, names):
            return hint
    return NO_SUCH_CALL


def _minor(language: Language) -> int:
    return int(language.version.split(".")[1])


def _recurses_through_c(text: bytes) -> bool:
    words = [word for word in significant_tokens(text.decode(errors="replace")) if word]
    is_cached = "lru_cache" in words or not _CACHE_DECORATORS.isdisjoint(pairwise(words))
    return is_cached and "setrecursionlimit" in words
