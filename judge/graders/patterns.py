"""Search an output for a teacher's regular expression, for `compare: regex`.

A search can take exponential time, and Python cannot interrupt it. So it runs in the sandbox, under
a time limit, as a checker does.
"""

import marshal

from judge.errors import JudgeError
from judge.execution.tool_call import ToolCall
from judge.execution.worker import ToolError, Worker
from judge.languages import make_program
from judge.languages.python.interpreter import find_python
from judge.model.program import Limits, Source
from judge.model.result import Verdict
from judge.sandbox import AnonymousFile

_LIMITS = Limits(cpu_seconds=2, memory_mb=1024, stop_factor=1.0)
_SEARCH = b"""\
import marshal, re, sys
pattern, output, ignore_case = marshal.loads(sys.stdin.buffer.read())
flags = re.MULTILINE | re.IGNORECASE if ignore_case else re.MULTILINE
if re.search(pattern, output, flags):
    print("found")
"""


def is_found(worker: Worker, pattern: bytes, output: bytes, *, ignore_case: bool) -> bool:
    """True if the pattern matches a part of the output. Raise JudgeError for a faulty pattern."""
    text = output.decode(errors="surrogateescape").replace("\r\n", "\n")
    request = pattern.decode(errors="surrogateescape").rstrip(), text, ignore_case
    source = Source("search", (("search.py", _SEARCH),), "search.py")
    call = ToolCall("pattern", make_program(source, find_python()), limits=_LIMITS)
    with AnonymousFile.holding([marshal.dumps(request)]) as given, AnonymousFile() as printed:
        try:
            call.execute(worker, given, printed)
        except ToolError as error:
            if error.verdict is not Verdict.TLE:
                raise
            raise JudgeError(
                f"the search for the case's pattern took over {_LIMITS.cpu_seconds:g} s. The "
                "problem's setter must simplify it: a repeat within a repeat, as in (a+)+, is slow"
            ) from None
        return printed.size > 0
