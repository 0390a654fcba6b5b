"""Hints for a wrong answer that a Python source explains."""

import ast
from collections.abc import Iterator
from typing import BinaryIO

from judge.diagnose.hints.python_crashes import NO_PROCESSES
from judge.languages.python.outline import parse
from judge.model.diagnosis import Hint
from judge.model.program import Source
from judge.model.result import RunOutcome

PROMPT = Hint(
    "input() prints a prompt",
    'The text in input("...") is printed, and counts as output. Call input() with nothing in it.',
)
NEVER_CALLED = Hint(
    "main function never called",
    "The file defines functions but never calls one. Add the call at the end.",
)

_HEAD_BYTES = 1 << 16


def hint_for(
    source: Source, outcome: RunOutcome, answer: BinaryIO, output: BinaryIO
) -> Hint | None:
    expected, actual = answer.read(_HEAD_BYTES), output.read(_HEAD_BYTES)
    if not (tree := parse(source.main_text)):
        return None
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for prompt in _prompts(calls):
        if prompt in actual and prompt not in expected:
            return PROMPT
    if actual.strip():
        return None
    # `os.system` reports a refusal only in its return value, which nobody looks at.
    if outcome.confined and any(getattr(call.func, "attr", "") == "system" for call in calls):
        return NO_PROCESSES
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    names = {function.name for function in functions}
    others = [node for node in tree.body if node not in functions]
    used = {node.id for top in others for node in ast.walk(top) if isinstance(node, ast.Name)}
    if names and not used & (names | {"print"}) and not any(f.decorator_list for f in functions):
        return NEVER_CALLED
    return None


def _prompts(calls: list[ast.Call]) -> Iterator[bytes]:
    for call in calls:
        if getattr(call.func, "id", "") == "input" and call.args:
            for node in ast.walk(call.args[0]):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    # Up to the first placeholder of `%` or `format`.
                    fixed = node.value.replace("%", "{").partition("{")[0].strip()
                    if fixed:
                        yield fixed.encode(errors="replace")
