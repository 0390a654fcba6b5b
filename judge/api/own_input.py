"""`--input`: a case of the user's own."""

from pathlib import Path

from msgspec.structs import replace

from judge.engine.session import Session
from judge.engine.tasks.tools import Solve, Validate
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_whole
from judge.model.problem import Group


def own_group(path: Path, session: Session, folder: Path) -> Group:
    """The input with the reference's answer, both written to `folder`."""
    problem, run = session.problem, session.executor.run
    case = replace(problem.cases[-1], name=str(path), input=folder / "in", answer=folder / "ans")
    try:
        text = read_whole(path)  # only once, as it may be a pipe
    except JudgeError as error:
        raise UsageError(f"{error}.") from None
    if complaint := run(Validate(session.validator, text, case.validator_arguments)).complaint:
        raise UsageError(
            f"{path} is not a valid input: {complaint}. "
            f"`judge show {problem.name}` gives the format."
        )
    case.input.write_bytes(text)
    case.answer.write_bytes(run(Solve(session.solver, text)))
    return Group("input", (case,), is_sample=True)
