from pathlib import Path

import click

from judge.cli import export_icpc_command, warn
from judge.cli.arguments import complete_problem, path
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.problem import Problem
from judge.text import counted, visible


@click.group("export")
def command() -> None:
    """Write problems out for students, Gradescope, DOMjudge or Kattis."""


command.add_command(export_icpc_command.command)


@command.command()
@click.argument("names", nargs=-1, metavar="[PROBLEM]...", shell_complete=complete_problem)
@click.option(
    "--out", type=path(), default="handout", metavar="DIR", help="A new folder (handout)."
)
def students(names: tuple[str, ...], out: Path) -> None:
    """A course folder to hand out: statements and samples, but no secret case or solver."""
    from judge.authoring.handout import export_for_students

    handouts, left_out = export_for_students(Workspace.current(), names, out)
    click.echo(f"{visible(str(out))}: {counted(len(handouts), 'problem')}, with samples only.")
    for handout in handouts:
        name, generator = handout.problem.name, handout.problem.authoring.generator
        if handout.shared:
            click.echo(visible(f"{name} also hands out {', '.join(handout.shared)}."))
        if generator and generator.name not in handout.shared and not handout.problem.interactive:
            kept = f"{name} keeps its generator. For students' `judge stress`, add"
            click.echo(visible(f"{kept} `handout: [{generator.name}]` to its problem.yaml."))
    for said in (*(said for handout in handouts for said in handout.warnings), *left_out):
        warn(said)


@command.command()
@click.argument(
    "names", nargs=-1, required=True, metavar="PROBLEM...", shell_complete=complete_problem
)
@click.option(
    "--out", type=path(), default="autograder.zip", metavar="FILE", help="The zip to write."
)
@click.option("--no-sandbox", is_flag=True, help="Grade even if Gradescope offers no sandbox.")
def gradescope(names: tuple[str, ...], out: Path, no_sandbox: bool) -> None:
    """An autograder zip to upload to Gradescope."""
    from judge.classroom.gradescope.export import export_autograder

    warnings = export_autograder(Workspace.current(), _load(names), out, no_sandbox=no_sandbox)
    click.echo(f"Upload {visible(str(out))} as the autograder. It holds the secret cases.")
    for said in warnings:
        warn(said)


def _load(names: tuple[str, ...]) -> list[Problem]:
    workspace = Workspace.current()
    return [load_problem(folder, workspace) for folder in workspace.locate_all(names)]
