import json
import secrets
import sys
from pathlib import Path

import click

from judge.api.solution import load_solution
from judge.authoring.stress import Stressed, stress
from judge.cli import FAILED, warn
from judge.engine.session import open_session
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.report.as_json import SCHEMA, case_document
from judge.report.progress import Progress
from judge.report.style import Style
from judge.report.terminal import failure_sections, join_sections, verdict_name
from judge.shell import command_line
from judge.text import counted, visible


@click.command("stress", short_help="Find the smallest random input that a solution fails on.")
@click.argument("solution", type=Path)
@click.argument("name", metavar="PROBLEM")
@click.option(
    "--count", type=click.IntRange(1), default=300, metavar="N", help="Cases to try (300)."
)
@click.option("--seed", type=int, metavar="S", help="The same seed tries the same cases.")
@click.option("--out", type=Path, metavar="DIR", help="Where to save (counterexamples/PROBLEM).")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    solution: Path, name: str, count: int, seed: int | None, out: Path | None, as_json: bool
) -> int:
    """Try SOLUTION on cases, small ones first, and shrink the first that fails.

    Exit code: 0 none failed, 1 one did.
    """
    workspace = Workspace.current()
    problem = load_problem(workspace.locate(name), workspace, with_cases=False)
    if not problem.generator:
        problem = load_problem(problem.folder, workspace)
        warn(f"{problem.name} has no generator.py, so its own cases are tried, smallest first")
    seed = secrets.randbelow(10**9) if seed is None else seed
    out = out or Path("counterexamples", problem.name)
    with Progress("Trying") as progress, open_session(problem, workspace) as session:
        if shortfall := session.executor.sandbox.shortfall:
            warn(f"this run is unconfined, though its limits hold: {shortfall}")
        label, program = load_solution(solution, session, session.toolchains).likeliest[0]
        if label:
            warn(f"{solution} holds several programs; {label} is tried")
        found = stress(session, program, count, seed, out, progress)
    failure = found.result.failure if found.result else None
    replay = failure and command_line(
        ["judge", "run", str(solution), name, "--input", failure.name]
    )
    if as_json:
        case = found.result.groups[0].group.cases[0] if found.result and failure else None
        document = {
            "schema": SCHEMA,
            "problem": problem.name,
            "submission": str(solution),
            "seed": seed,
            "tried": found.tried,
            "verdict": found.result.verdict if found.result else "AC",
            "counterexample": case and {"input": str(case.input), "answer": str(case.answer)},
            "shrunk_fully": found.shrunk_fully,
            "case": failure and case_document(failure),
            "replay": replay,
        }
        click.echo(json.dumps(document, indent=1))
    else:
        click.echo(_report(found, seed, replay or None, Style.of(sys.stdout)))
    return FAILED if found.result else 0


def _report(found: Stressed, seed: int, replay: str | None, style: Style) -> str:
    if not found.result:
        return f"No failure in {counted(found.tried, 'case')} (seed {seed})."
    verdict = found.result.verdict
    head = [f"{style.verdict(verdict)} ({verdict_name(verdict)})"]
    if replay:
        head[0] += f" on case {found.tried} (seed {seed})."
        if found.shrunk_values < found.found_values:
            head.append(f"Shrunk from {found.found_values:,} values to {found.shrunk_values:,}.")
        if not found.shrunk_fully:
            head.append("Shrinking stopped early: a smaller input may fail too.")
    tail = ["Saved. Run it again:", f"  {visible(replay)}"] if replay else []
    return join_sections([head, *failure_sections(found.result, style), tail])
