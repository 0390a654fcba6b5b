from pathlib import Path

import click

from judge.authoring.scaffold import make_course
from judge.cli.arguments import path
from judge.text import visible


@click.command("init")
@click.argument("folder", type=path(), default=".", metavar="[DIR]")
def command(folder: Path) -> None:
    """Make a course folder."""
    state = "is now" if make_course(folder) else "was already"
    click.echo(f"{visible(str(folder.absolute()))} {state} a course folder.")
    click.echo("In it, start a problem with: judge new NAME")
