"""`judge init` and `judge new`: make an empty course folder, and an example problem in it."""

import os
from pathlib import Path

import click

from judge.authoring.scaffold import make_course, make_problem
from judge.cli.arguments import path
from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.report.progress import Progress
from judge.shell import shown_path
from judge.text import visible


@click.command("new")
@click.argument("name")
@click.option("--interactive", is_flag=True, help="One whose interactor talks to the submission.")
@click.option("--cases", is_flag=True, help="One whose cases are written in problem.yaml.")
@click.option("--function", is_flag=True, help="One whose drivers call the student's function.")
@click.option("--pytest", is_flag=True, help="One that is graded by unit tests in Python.")
@click.option("--junit", is_flag=True, help="One that is graded by unit tests in Java.")
def new_command(name: str, **kinds: bool) -> None:
    """Start a problem from a small one that works."""
    from judge.authoring.generate import generate_data
    from judge.engine.opening import open_session

    chosen = [kind for kind, is_set in kinds.items() if is_set]
    if len(chosen) > 1:
        raise UsageError(f"give only one of --{chosen[0]} and --{chosen[1]}.")
    workspace = Workspace.current()
    folders = make_problem(workspace, name, *chosen)
    steps = [f"judge verify {name}"]
    if (folders[0] / "data").is_dir():
        steps.insert(0, f"judge generate {name}")
        problem = load_problem(folders[0], workspace, with_cases=False)
        with (
            Progress("Generating") as progress,
            open_session(problem, workspace, None, progress) as session,
        ):
            generate_data(session, progress)
    own_files = ", ".join(sorted(os.listdir(folders[0]), key=str.lower))
    for folder, content in zip(folders, (own_files, "solvers", "sample submissions"), strict=True):
        click.echo(f"{visible(shown_path(folder))}{os.sep}: {content}")
    click.echo("\n  ".join(["Replace the examples in all three. Then:", *steps]))


@click.command("init")
@click.argument("folder", type=path(), default=".", metavar="[DIR]")
def init_command(folder: Path) -> None:
    """Make a course folder."""
    state = "is now" if make_course(folder) else "was already"
    click.echo(f"{visible(str(folder.absolute()))} {state} a course folder.")
    click.echo("In it, start a problem with: judge new NAME")
