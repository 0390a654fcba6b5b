"""Make a case of the user's own, from the options `--input` and `--expected`."""

import sys
from pathlib import Path

from msgspec.structs import replace

from judge.engine.session import Session
from judge.engine.tasks.solver import Solve
from judge.engine.tasks.validation import Validate
from judge.errors import UsageError, suggestion
from judge.formats.cases import NO_ANSWER, answer_of, case_in_folder, with_parts_beside
from judge.formats.own.case_settings import case_reader
from judge.line_ends import clean
from judge.model.problem import Answer, Case, Group, Problem
from judge.model.program import MIB
from judge.shell import quoted

STANDARD_INPUT = Path("-")
_MAX_MB = 256


def own_group(path: Path, expected: Path | None, session: Session, folder: Path) -> Group:
    """Return a group with one case, whose files are written into `folder`.

    The answer comes from `expected`, or else from the reference solver. It may stay unknown.
    """
    problem, run = session.problem, session.executor.run
    if problem.has_only_tests:
        raise UsageError(
            f"{problem.name} has only unit tests, which take no input. Choose one with --case."
        )
    text, whole = _read(path), _whole_case(path, problem)
    like = replace(
        whole or problem.usual_case, name="input" if path == STANDARD_INPUT else str(path)
    )
    answer = None
    if expected:
        like = replace(like, answer=NO_ANSWER, checks_output=True)
        answer = Answer(_read(expected), answer_of(like).files if whole else ())
    elif whole and (whole.answer.is_file() or not whole.checks_output):
        answer = answer_of(whole)
    if complaint := run(Validate(session.validator, text, like)).complaint:
        what = "that" if path == STANDARD_INPUT else path
        raise UsageError(
            f"{what} is not a valid input: {complaint}. "
            f"`judge show {quoted(problem.name)}` gives the format."
        )
    if answer is None and not session.solver.is_absent:
        answer = run(Solve(session.solver, text, like))
    return Group("input", (case_in_folder(like, folder, text, answer),), is_sample=True)


def _whole_case(path: Path, problem: Problem) -> Case | None:
    """Return the case at `path` if it has a `NAME.yaml`, `NAME.files` or `NAME.outputs`."""
    if path.suffix != ".in":
        return None
    case = with_parts_beside(Case("input", path, path.with_suffix(".ans")))
    if not (case.settings_file or case.files or case.output_files):
        return None
    for own in problem.cases:
        if own.input.name == path.name and own.input.samefile(path):
            return own
    case = case_reader(problem).completed(case, needs_answer=False)
    if problem.format == "judge":
        return case
    return replace(
        problem.usual_case, answer=case.answer, arguments=case.arguments, files=case.files
    )


def _read(path: Path) -> bytes:
    """Read the file in one pass, because it may be a pipe."""
    try:
        if path == STANDARD_INPUT:
            content = sys.stdin.buffer.read(_MAX_MB * MIB + 1) if sys.stdin else b""
        else:
            with path.open("rb") as file:
                content = file.read(_MAX_MB * MIB + 1)
    except FileNotFoundError:
        names = [found.name for found in path.parent.glob("*")]
        advice = suggestion(path.name, names) if names else "Check the path."
        raise UsageError(f"{path}: no such file. {advice}") from None
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}. Name a text file.") from None
    if len(content) > _MAX_MB * MIB:
        raise UsageError(f"{path} has more than {_MAX_MB} MiB. Give a smaller case.")
    return clean(content)
