"""`judge generate`: rebuild a problem's cases from its plan, or make a folder of random cases."""

import secrets
from pathlib import Path

import click

from judge.authoring.generate import generate_data, generate_random
from judge.cli import warn
from judge.cli.arguments import complete_problem, path
from judge.engine.opening import open_session
from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.report.progress import Progress
from judge.shell import shown_path
from judge.text import counted, visible

_DEFAULT_COUNT = 20


@click.command("generate", short_help="Rebuild a problem's data, or make fresh random cases.")
@click.argument("name", metavar="PROBLEM", shell_complete=complete_problem)
@click.option("--count", type=click.IntRange(1), metavar="N", help="Random cases (default: 20).")
@click.option("--seed", type=int, metavar="S", help="The same seed makes the same cases.")
@click.option("--out", type=path(), metavar="DIR", help="Make random cases in this folder instead.")
@click.option("-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cases at once.")
def command(
    name: str, count: int | None, seed: int | None, out: Path | None, jobs: int | None
) -> None:
    """Rebuild PROBLEM's data from the plan in its problem.yaml, redoing only what changed.

    With --out, make fresh random cases in a folder that can be judged as a problem.
    """
    if not out and (count or seed is not None):
        raise UsageError("--count and --seed make a separate folder of cases: add --out DIR.")
    workspace = Workspace.current()
    problem = load_problem(workspace.locate(name), workspace, with_cases=False)
    if out and seed is None:
        seed = secrets.randbelow(10**9)
        click.echo(f"Seed {seed}: add --seed {seed} to make the same cases again.")
    with (
        Progress("Generating") as progress,
        open_session(problem, workspace, jobs, progress) as session,
    ):
        if out:
            tally = generate_random(session, count or _DEFAULT_COUNT, seed or 0, out, progress)
        else:
            tally = generate_data(session, progress)
    click.echo(
        f"{visible(str(out or shown_path(tally.folder)))}: {counted(tally.written, 'case')} "
        f"written, {tally.unchanged} unchanged, {tally.removed} removed."
    )
    if names := ", ".join(tally.unchecked[:5]):
        warn(
            f"the reference solver also wrote {names}, which no case checks. If solutions must "
            f"write that, state `output_files: [{names}]` in problem.yaml"
        )
