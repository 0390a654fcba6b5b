"""Have a trusted solution, usually the problem's reference solver, answer an input."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.execution.case_execution import BuiltSolution
from judge.execution.rules import JudgingRules
from judge.execution.worker import TOOL_LIMITS, Worker
from judge.formats.cases import is_binary, is_hidden
from judge.graders.registry import grader_of
from judge.model.problem import Answer, Case, Comparison
from judge.model.program import Program

_PLAIN_CASE = Case("", Path(), Path())


class Solver(Struct, frozen=True):
    program: Program | None
    rules: JudgingRules = JudgingRules(TOOL_LIMITS, Comparison())
    role: str = "reference"
    refusal: str = ""
    """The reason that there is no program. It becomes an error only when an answer is needed."""
    is_absent: bool = False
    """True if the problem simply has no solver for this purpose, as a handout has none."""
    has_partial_answers: bool = False
    """True if the problem's answers are only parts of an output, which no solver can choose."""

    def answer(
        self, worker: Worker, text: bytes, like: Case = _PLAIN_CASE, *, with_all_files: bool = False
    ) -> Answer:
        """Return the answer to the input `text`. All else, such as arguments, comes from `like`.

        The answer has the files that `like` expects, and with `with_all_files` every written one.
        """
        grader = grader_of(self.rules)
        if not grader.needs_answers(self.rules):
            return Answer(b"")
        if not self.program:
            raise UsageError(self.refusal)
        runnable = worker.build_tool(self.role, self.program)
        solution = BuiltSolution(worker, self.program, runnable, self.rules, self.role)
        with solution.on_case(like, text) as execution:
            output = grader.answer(execution)
        files = dict(_written_files(solution)) if with_all_files else {}
        for file in like.output_files:
            if (content := solution.runner.read_left(file.name, -1)) is not None:
                files[file.name] = content
        files.pop(self.rules.output_file or "", None)
        if (like.comparison or self.rules.comparison).mode == "regex":
            return Answer(_pattern(output), tuple((n, _pattern(text)) for n, text in files.items()))
        return Answer(output, tuple(files.items()))


def _written_files(solution: BuiltSolution) -> Iterator[tuple[str, bytes]]:
    """Yield the files that the last run wrote in its working folder, except hidden ones."""
    for path, content in solution.runner.scratch_files():
        name = posixpath.relpath(path, solution.runnable.workdir or ".")
        if not any(map(is_hidden, name.split("/"))):
            yield name, content


def _pattern(text: bytes) -> bytes:
    """Return the regular expression that finds exactly these lines."""
    if is_binary(text):
        return text
    return b"^" + b"\\n".join(map(re.escape, text.rstrip(b"\r\n").splitlines())) + b"$\n"


class Solve(Struct, frozen=True):
    """The task that answers one input."""

    solver: Solver
    text: bytes
    like: Case

    def run(self, worker: Worker) -> Answer:
        return self.solver.answer(worker, self.text, self.like)
