"""`judge import`: turn a Polygon package into a problem, and print what to do next."""

import os
from pathlib import Path

import click

from judge.authoring.importing import import_package
from judge.cli.arguments import path
from judge.report.progress import Progress
from judge.shell import command_line, shown_path
from judge.text import counted, shorten, visible


@click.command("import", short_help="Turn a Polygon package into a problem.")
@click.argument("package", type=path())
@click.option("--out", type=path(), metavar="DIR", help="The course folder (default: this one).")
def command(package: Path, out: Path | None) -> None:
    """Turn PACKAGE, a zip or folder from Polygon, into a problem of the course.

    Its tests, checker, validator, interactor, groups, solutions and statements come along, and
    whatever does not is named. Nothing that exists is changed.
    """
    with Progress("Importing") as progress:
        imported = import_package(package, out, progress)
    folder = imported.course.problems / imported.name
    tests = counted(imported.given_tests + imported.made_tests, "test")
    if imported.made_tests:
        tests += f" ({imported.made_tests:,} made here by its script)"
    submissions = counted(imported.submissions, "sample submission")
    click.echo(f"{visible(_short_path(folder))}{os.sep}: {tests}, {submissions}.")
    for note in imported.notes:
        click.echo(f"note: {visible(shorten(note, 400)).rstrip('.')}.")

    problem = _short_path(folder) if out or os.path.exists(imported.name) else imported.name
    solution = _short_path(imported.reference) if imported.reference else "SOLUTION"
    click.echo("Next:")
    for words in (("verify", problem), ("run", solution, problem)):
        click.echo(f"  judge {visible(command_line(words))}")


def _short_path(path: Path) -> str:
    return shown_path(path) if path.is_relative_to(Path.cwd()) else str(path)
