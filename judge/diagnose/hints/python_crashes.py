"""The hints for a Python program that crashed by a usual mistake, or on a rule of the sandbox.

Any other exception gets a general hint from `python_exceptions`.
"""

import ast
import re

from judge.diagnose.hints import python_exceptions
from judge.diagnose.hints.language import Rules, first_match
from judge.diagnose.hints.python_syntax import PYTHON_2
from judge.languages.crash import Crash
from judge.model.diagnosis import Hint
from judge.model.program import Program
from judge.model.result import RunOutcome
from judge.syntax.python import parse
from judge.syntax.python.definitions import DefinitionNode, last_name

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

# These are Linux's numbers, as only Linux confines a program.
_REFUSED_FILE = (13, 18)  # EACCES, EXDEV
_REFUSED_CALL = (1, 38)  # EPERM, ENOSYS
_REFUSED_ADDRESS = (-2, -3, -11)  # the errors of getaddrinfo
_REFUSED_FUNCTIONS: Rules = (
    (r"truncate", NO_FILES),
    (r"fork|spawn", NO_PROCESSES),
    (r"socket|\b(connect|bind|sendto)\b", NO_NETWORK),
    (r"chmod|chown|utime|xattr", NO_METADATA),
    (r"kill|prlimit", NO_SIGNALS),
)


def hint_for(crash: Crash, outcome: RunOutcome, program: Program) -> Hint | None:
    if outcome.confined and (hint := _for_refusal(crash)):
        return hint
    if hint := _for_usual_mistake(crash, program):
        return hint
    if crash.in_thread:
        return THREAD_CRASH
    return first_match(python_exceptions.RULES, crash.report)


def hint_for_silent_exit(outcome: RunOutcome, program: Program) -> Hint | None:
    """Return the hint for the debugger, which from Python 3.14 on exits with no traceback."""
    if outcome.exit_code != 1:
        return None
    called = {last_name(node.func) for node in _nodes_of(program) if isinstance(node, ast.Call)}
    return BREAKPOINT if called & {"breakpoint", "set_trace"} else None


def _for_usual_mistake(crash: Crash, program: Program) -> Hint | None:
    report, own_module = crash.report, program.source.entry.removesuffix(".py")
    match crash.exception.rpartition(".")[2]:
        case "EOFError" if "when reading a line" in report:
            return PAST_THE_END
        case "ValueError":
            return _for_value_error(crash)
        case "TypeError" | "AttributeError" if "'NoneType'" in report:
            return NO_RESULT
        case "TypeError" if _computes_with_text(report):
            return STILL_TEXT
        case "RecursionError":
            return C_RECURSION if _hits_limit_of_c_recursion(program) else RECURSION
        case "BdbQuit":
            return BREAKPOINT
        case "ModuleNotFoundError":
            return MISSING_MODULE
        case "AttributeError" | "ImportError" if f"module '{own_module}'" in report:
            return SHADOWED_MODULE
        case "NameError" if crash.missing in ("raw_input", "xrange", "unicode", "long"):
            return PYTHON_2
        case "FileNotFoundError" if "open" in _names_on_last_line(crash):
            return OPENS_FILE
        case "RuntimeError" if "start new thread" in report:
            return NO_THREAD
    return None


def _for_value_error(crash: Crash) -> Hint | None:
    """Return the hint for a mistake in converting the input to numbers."""
    report = crash.report
    if report.endswith((": ' '", ": b' '")):
        return EACH_CHARACTER
    if re.search(r"(base 10|to float): b?'(\\[rn]| )*'$", report):
        return BLANK_INPUT
    if "got 0)" in report and "split" in _names_on_last_line(crash):
        return BLANK_INPUT
    if re.search(r"(base 10|to float): b?'[-\d.]+ +[-\d]", report):
        return WHOLE_LINE
    return None


def _computes_with_text(report: str) -> bool:
    if "for +" in report:  # `+` may be meant to join texts
        return False
    return bool(re.search(r"'int' and 'str'|'str' and 'int'|'str' object .* integer", report))


def _for_refusal(crash: Crash) -> Hint | None:
    """Return the hint for the sandbox's rule that a confined program broke, if it broke one."""
    found = re.match(r"[\w.]+: (?:<urlopen error )?\[Errno (-?\d{1,9})\]", crash.report)
    number = int(found[1]) if found else None
    if number not in (*_REFUSED_FILE, *_REFUSED_CALL, *_REFUSED_ADDRESS):
        return None
    libraries = " ".join(frame.file for frame in crash.frames if frame.file.startswith("/"))
    if re.search(r"/(subprocess\.py|multiprocessing/)", libraries):
        return NO_PROCESSES
    if re.search(r"/(socket\.py|urllib/)", libraries) or number in _REFUSED_ADDRESS:
        return NO_NETWORK
    if number in _REFUSED_FILE:
        return NO_FILES
    return first_match(_REFUSED_FUNCTIONS, " ".join(_names_on_last_line(crash))) or NO_SUCH_CALL


def _hits_limit_of_c_recursion(program: Program) -> bool:
    """True for a cached recursion under a raised limit, in CPython 3.12 or later."""
    if program.language.name != "python" or program.language.release < (3, 12):
        return False
    nodes = _nodes_of(program)
    names = {node.name if isinstance(node, ast.alias) else last_name(node) for node in nodes}
    definitions = (node for node in nodes if isinstance(node, DefinitionNode))
    decorators = {last_name(one) for node in definitions for one in node.decorator_list}
    return "setrecursionlimit" in names and ("lru_cache" in names or "cache" in decorators)


def _nodes_of(program: Program) -> list[ast.AST]:
    tree = parse(program.source.main_text)
    return list(ast.walk(tree)) if tree else []


def _names_on_last_line(crash: Crash) -> list[str]:
    from judge.syntax.python.tokens import names_in  # slow to load, and few crashes need it

    return names_in(crash.frames[-1].code)
