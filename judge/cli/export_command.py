"""`judge export`: write a handout for students, a Gradescope autograder, or an ICPC package."""

from pathlib import Path

import click

from judge.cli import warn
from judge.cli.arguments import complete_problem, path
from judge.engine.opening import open_problem
from judge.formats.workspace import Workspace
from judge.text import counted, visible


@click.group("export")
def command() -> None:
    """Write problems out for students, Gradescope, DOMjudge or Kattis."""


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
    for handout in handouts:
        for warning in handout.warnings:
            warn(warning)
    for warning in left_out:
        warn(warning)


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

    workspace = Workspace.current()
    problems = [open_problem(folder, workspace) for folder in workspace.locate_all(names)]
    warnings = export_autograder(workspace, problems, out, no_sandbox=no_sandbox)
    click.echo(f"Upload {visible(str(out))} as the autograder. It holds the secret cases.")
    for warning in warnings:
        warn(warning)


@command.command()
@click.argument("name", metavar="PROBLEM", shell_complete=complete_problem)
@click.option("--out", type=path(), metavar="FILE", help="The zip to write (default: here).")
@click.option(
    "--accept-partial", is_flag=True, help="Have Kattis accept what passes only some groups."
)
def icpc(name: str, out: Path | None, accept_partial: bool) -> None:
    """A package for DOMjudge or Kattis, which needs no judge installed."""
    from judge.authoring.icpc_export import export_icpc

    workspace = Workspace.current()
    problem = open_problem(workspace.locate(name), workspace)
    written, notes = export_icpc(problem, workspace, out, accepts_partial=accept_partial)
    click.echo(f"Upload {visible(str(written))} to DOMjudge or Kattis. It holds the secret cases.")
    for note in notes:
        warn(note)
