"""Find and load the program that a student means by a file or a folder."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.session import Session, starters_of
from judge.errors import UsageError
from judge.languages import Toolchains, read_source
from judge.model.diagnosis import DriverFault, Hint, Kind
from judge.model.program import Program
from judge.model.result import CaseResult, RunResult, Verdict
from judge.shell import quoted
from judge.text import visible

if TYPE_CHECKING:
    from judge.discovery.candidate import Candidate


class LabelledProgram(Struct, frozen=True):
    label: str
    """The name to show for the program. It is empty if there is no other program."""
    program: Program


class SolutionChoices(Struct, frozen=True):
    """The programs that a student may mean by one file or folder."""

    likeliest: Sequence[LabelledProgram]
    main: LabelledProgram | None = None
    """A folder's own `main.py`, if the evidence points to another file."""


def load_solution(
    path: Path, session: Session, toolchains: Toolchains, language: str | None = None
) -> SolutionChoices:
    """Load a file as one program. In a folder, find the programs as `grade` does in a hand-in."""
    if not path.is_dir():
        program = session.harnessed(toolchains.program(read_source(path), language))
        return SolutionChoices([LabelledProgram("", program)])
    from judge.discovery.file_names import ProblemNames, is_main
    from judge.discovery.ranking import MAX_CANDIDATES, likeliest

    problem, candidates = session.problem.name, _candidates_in(path, session, toolchains)
    leading = likeliest(candidates, problem, ProblemNames([problem]))
    main = next((one for one in candidates if is_main(one.entry) and "/" not in one.entry), None)
    if main and main in leading:
        leading, main = [main], None
    if not 0 < len(leading) <= MAX_CANDIDATES:
        raise UsageError(
            f"{path} holds {len(leading) or 'no'} programs. Name the solution's file, or call it "
            f"main.py or {problem}.py."
        )
    is_one_of_several = len(leading) > 1 or sum(one.is_program for one in candidates) > 1

    def labelled(candidate: "Candidate") -> LabelledProgram:
        source = replace(candidate.source, name=str(path))
        program = session.harnessed(toolchains.program(source, language or candidate.language))
        return LabelledProgram(candidate.label if is_one_of_several else "", program)

    return SolutionChoices(list(map(labelled, leading)), labelled(main) if main else None)


def _candidates_in(folder: Path, session: Session, toolchains: Toolchains) -> "list[Candidate]":
    from judge.discovery.functions import Callers
    from judge.engine.tasks.toolchain import Discover
    from judge.languages.sources import read_folder

    problem = session.problem
    task = Discover(dict(read_folder(folder)), toolchains, problem.limits.compile_seconds)
    discovery = session.executor.run(task)
    callers = Callers.of(problem, session.harness, starters_of(problem))
    if callers.are_present:
        discovery = callers.adapted(discovery, toolchains)
        if not discovery.candidates:
            languages = " or ".join(callers.languages)
            raise UsageError(
                f"{folder} holds no {languages} file with functions for {problem.name} to call. "
                "Write your solution in one."
            )
    return [candidate for candidate in discovery.candidates if not candidate.is_fallback]


def likeliest_program(path: Path, session: Session, toolchains: Toolchains) -> tuple[Program, str]:
    """Return the program, and a remark for the user if there were others to choose from."""
    first = load_solution(path, session, toolchains).likeliest[0]
    remark = f"{path} holds several programs; {first.label} is tried" if first.label else ""
    return first.program, remark


def agreed_result(judge: Callable[[Program], RunResult], choices: SolutionChoices) -> RunResult:
    """Judge each of the likeliest programs. Raises UsageError if their results differ.

    If one of them fails and the folder's `main.py` passes, that result counts instead.
    """
    results = [(choice.label, judge(choice.program)) for choice in choices.likeliest]
    if choices.main and any(other.verdict is not Verdict.AC for _, other in results):
        of_main = judge(choices.main.program)
        if of_main.verdict is Verdict.AC:
            results = [(choices.main.label, of_main)]
    label, result = results[0]
    if len({(other.verdict, other.score) for _, other in results}) > 1:
        verdicts = ", ".join(f"{name} gets {other.verdict}" for name, other in results)
        raise UsageError(
            f"{result.submission} holds several programs: {verdicts}. Name the solution's file, or "
            f"call it main.py or {result.problem.name}.py."
        )
    if not label:
        return result
    warning = f"{result.submission} holds several programs; this is the result of {label}"
    return with_warnings(result, [warning])


def with_warnings(result: RunResult, more: Sequence[str]) -> RunResult:
    problem = result.problem
    return replace(result, problem=replace(problem, warnings=(*problem.warnings, *more)))


def forbidden_warnings(session: Session, program: Program, *, compiles: bool = True) -> list[str]:
    uses = session.forbidden_in(program, compiles=compiles)
    return [f"{text}. A person will decide its grade" for text in uses]


def with_folder_hint(result: RunResult, path: Path) -> RunResult:
    """Add a hint to judge the whole folder, if a single file needed another file beside it."""
    error, missing = result.compile_error, result.missing
    if not missing or not path.is_file():
        return result
    if result.failure and result.failure.driver_fault is DriverFault.LACKS_NAME:
        return result
    if error and error.driver_fault and error.cause and error.cause.kind is Kind.LINK:
        return result  # a copy of the driver mentions the function too
    needed = _needed_beside(path, result)
    if not needed:
        return result
    text = (
        f"A file is judged alone, without the {needed.name} beside it. "
        f"Give its folder, {quoted(path.parent)}, in place of the file."
    )
    if not error and needed.is_file() and needed.suffix != path.suffix:
        text = f"If {needed.name} is a test input, read from standard input instead. If not: {text}"
    hint = Hint("needs a file that lies beside it", visible(text))

    def hinted(case: CaseResult) -> CaseResult:
        return replace(case, hint=hint) if case.missing == missing[0] else case

    return replace(result.with_cases(hinted), compile_error=error and replace(error, hint=hint))


def _needed_beside(path: Path, result: RunResult) -> Path | None:
    """Return the file or folder beside `path` that has what the run was missing."""
    from judge.discovery.file_names import stem

    beside = [path.with_name(name) for name in sorted(os.listdir(path.parent)) if name != path.name]
    names = set()
    for missing in result.missing:
        top = missing.partition("/")[0]
        names |= {top, stem(top), stem(top) + path.suffix}
    for other in beside:
        if other.name in names:
            return other
    error = result.compile_error
    if error and error.cause and error.cause.kind is Kind.LINK:
        for other in beside:
            if other.name.endswith(path.suffix) and _mentions(other, result.missing):
                return other
    return None


def _mentions(path: Path, symbols: Sequence[str]) -> bool:
    with contextlib.suppress(UsageError):
        if path.is_file():
            text = read_source(path).main_text
            return any(symbol.rpartition("::")[2].encode() in text for symbol in symbols)
    return False
