from pathlib import Path

import click

from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.problem import Problem
from judge.text import counted, visible


@click.group("export")
def command() -> None:
    """Write problems out for students or for Gradescope."""


@command.command()
@click.argument("names", nargs=-1, metavar="[PROBLEM]...")
@click.option("--out", type=Path, default="handout", metavar="DIR", help="A new folder (handout).")
def students(names: tuple[str, ...], out: Path) -> None:
    """A course folder to hand out: statements and samples, but no secret case or solver."""
    from judge.authoring.handout import export_for_students

    problems = _load(names)
    export_for_students(problems, out)
    click.echo(f"{visible(str(out))}: {counted(len(problems), 'problem')}, with samples only.")
    for problem in problems:
        if problem.checker:
            click.echo(f"{visible(problem.name)} needs its checker, so students can read that too.")


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="PROBLEM...")
@click.option(
    "--out", type=Path, default="autograder.zip", metavar="FILE", help="The zip to write."
)
@click.option("--no-sandbox", is_flag=True, help="Grade even if Gradescope offers no sandbox.")
def gradescope(names: tuple[str, ...], out: Path, no_sandbox: bool) -> None:
    """An autograder zip to upload to Gradescope."""
    from judge.classroom.gradescope.export import export_autograder

    export_autograder(Workspace.current(), _load(names), out, no_sandbox=no_sandbox)
    click.echo(f"Upload {visible(str(out))} as the autograder. It holds the secret cases.")


def _load(names: tuple[str, ...]) -> list[Problem]:
    workspace = Workspace.current()
    return [load_problem(folder, workspace) for folder in workspace.locate_all(names)]
