"""`judge init` and `judge new`: make an empty course folder, and an example problem in it."""

import os
from pathlib import Path

import click

from judge.authoring.scaffold import make_course, make_problem
from judge.cli.arguments import path
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.report.progress import Progress
from judge.shell import shown_path
from judge.text import visible


@click.command("new")
@click.argument("name")
@click.option("--interactive", is_flag=True, help="One whose interactor talks to the submission.")
def new_command(name: str, interactive: bool) -> None:
    """Start a problem from a small one that works."""
    from judge.authoring.generate import generate_data
    from judge.engine.opening import open_session

    workspace = Workspace.current()
    folders = make_problem(workspace, name, is_interactive=interactive)
    problem = load_problem(folders[0], workspace, with_cases=False)
    with (
        Progress("Generating") as progress,
        open_session(problem, workspace, None, progress) as session,
    ):
        generate_data(session, progress)
    programs = "generator, validator, interactor" if interactive else "generator, validator"
    contents = (f"statement, plan, {programs}, data", "solvers", "sample submissions")
    for folder, content in zip(folders, contents, strict=True):
        click.echo(f"{visible(shown_path(folder))}{os.sep}: {content}")
    click.echo(
        f"Replace the examples in all three. Then:\n  judge generate {name}\n  judge verify {name}"
    )


@click.command("init")
@click.argument("folder", type=path(), default=".", metavar="[DIR]")
def init_command(folder: Path) -> None:
    """Make a course folder."""
    state = "is now" if make_course(folder) else "was already"
    click.echo(f"{visible(str(folder.absolute()))} {state} a course folder.")
    click.echo("In it, start a problem with: judge new NAME")
