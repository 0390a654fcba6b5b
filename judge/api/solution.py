"""The program that a student means by a file or a folder."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.discovery.file_names import stem
from judge.engine.session import Session, starters_of
from judge.errors import UsageError
from judge.languages import Toolchains, read_source
from judge.model.diagnosis import DriverFault, Hint, Kind
from judge.model.program import Program
from judge.model.result import CaseResult, RunResult, Verdict
from judge.shell import quoted
from judge.text import visible


class Solution(Struct, frozen=True):
    """Each program has a label to show, which is empty where there is no other."""

    likeliest: Sequence[tuple[str, Program]]
    main: tuple[str, Program] | None = None
    """A folder's own `main.py`, where the evidence points to another file."""


def load_solution(
    path: Path, session: Session, toolchains: Toolchains, language: str | None = None
) -> Solution:
    """A file is taken alone. A folder is assembled as `grade` assembles a hand-in."""
    if not path.is_dir():
        return Solution([("", session.harnessed(toolchains.program(read_source(path), language)))])
    from judge.discovery.file_names import ProblemNames, is_main
    from judge.discovery.ranking import MAX_CANDIDATES, likeliest
    from judge.engine.tasks.programs import Discover
    from judge.languages.sources import read_folder

    files, problem = dict(read_folder(path)), session.problem.name
    seconds = session.problem.limits.compile_seconds
    assembly = session.executor.run(Discover(files, toolchains, seconds))
    if session.harness and session.harness.driver:
        from judge.discovery.functions import for_driver

        assembly = for_driver(assembly, session.harness, starters_of(session.problem), toolchains)
        if not assembly.readings:
            raise UsageError(
                f"{path} holds no Python file for the driver of {problem} to import. "
                "Write your solution in one."
            )
    readings = [reading for reading in assembly.readings if not reading.is_fallback]
    leading = likeliest(readings, problem, ProblemNames([problem]))
    main = next((r for r in readings if is_main(r.entry) and "/" not in r.entry), None)
    if main and main in leading:
        leading, main = [main], None
    if not 0 < len(leading) <= MAX_CANDIDATES:
        raise UsageError(
            f"{path} holds {len(leading) or 'no'} programs. Name the solution's file, or call it "
            f"main.py or {problem}.py."
        )
    is_one_of_several = len(leading) > 1 or sum(other.is_program for other in readings) > 1
    programs = [
        (
            reading.label if is_one_of_several else "",
            session.harnessed(
                toolchains.program(
                    replace(reading.source, name=str(path)), language or reading.language
                )
            ),
        )
        for reading in (*leading, *([main] if main else ()))
    ]
    return Solution(programs[: len(leading)], programs[-1] if main else None)


def likeliest_program(path: Path, session: Session, toolchains: Toolchains) -> tuple[Program, str]:
    """With a remark, if there were others."""
    label, program = load_solution(path, session, toolchains).likeliest[0]
    return program, label and f"{path} holds several programs; {label} is tried"


def agreed_result(judge: Callable[[Program], RunResult], solution: Solution) -> RunResult:
    """Readings between which nothing decides must agree."""
    results = [(label, judge(program)) for label, program in solution.likeliest]
    label, result = results[0]
    if solution.main and any(other.verdict is not Verdict.AC for _, other in results):
        of_main = judge(solution.main[1])
        if of_main.verdict is Verdict.AC:
            results = [(label := solution.main[0], result := of_main)]
    if len({(other.verdict, other.score) for _, other in results}) > 1:
        verdicts = ", ".join(f"{name} gets {other.verdict}" for name, other in results)
        raise UsageError(
            f"{result.submission} holds several programs: {verdicts}. Name the solution's file, or "
            f"call it main.py or {result.problem.name}.py."
        )
    if not label:
        return result
    said = f"{result.submission} holds several programs; this is the result of {label}"
    return with_warnings(result, [said])


def with_warnings(result: RunResult, more: Sequence[str]) -> RunResult:
    problem = result.problem
    return replace(result, problem=replace(problem, warnings=(*problem.warnings, *more)))


def forbidden_warnings(session: Session, program: Program, *, compiles: bool = True) -> list[str]:
    said = session.forbidden_in(program, compiles=compiles)
    return [f"{text}. A person will decide its grade" for text in said]


def with_folder_hint(result: RunResult, path: Path) -> RunResult:
    """Where a file that ran alone missed something that lies beside it, say to give the folder."""
    error, missing = result.compile_error, result.missing
    if not missing or not path.is_file():
        return result
    if result.failure and result.failure.driver_fault is DriverFault.LACKS_NAME:
        return result
    beside = [name for name in sorted(os.listdir(path.parent)) if name != path.name]
    tops = {name.partition("/")[0] for name in missing}
    tops |= {stem(top) + ending for top in tops for ending in ("", path.suffix)}
    needed = [name for name in beside if name in tops]
    if error and error.cause and error.cause.kind is Kind.LINK:
        sources = (path.with_name(name) for name in beside if name.endswith(path.suffix))
        needed += (source.name for source in sources if _mentions(source, missing))
    if not needed:
        return result
    text = (
        f"A file is judged alone, without the {needed[0]} beside it. "
        f"Give its folder, {quoted(path.parent)}, in place of the file."
    )
    beside_it = path.with_name(needed[0])
    if not error and beside_it.is_file() and beside_it.suffix != path.suffix:
        text = f"If {needed[0]} is a test input, read from standard input instead. If not: {text}"
    hint = Hint("needs a file that lies beside it", visible(text))

    def hinted(case: CaseResult) -> CaseResult:
        return replace(case, hint=hint) if case.missing == missing[0] else case

    return replace(result.with_cases(hinted), compile_error=error and replace(error, hint=hint))


def _mentions(path: Path, symbols: Sequence[str]) -> bool:
    with contextlib.suppress(UsageError):
        if path.is_file():
            text = read_source(path).main_text
            return any(symbol.rpartition("::")[2].encode() in text for symbol in symbols)
    return False
