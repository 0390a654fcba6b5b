"""`judge review`: serve the pages on which a person reviews a graded class."""

from contextlib import ExitStack
from pathlib import Path

import click

from judge.classroom.judging.whole_class import GradeOptions
from judge.cli import warn
from judge.cli.arguments import path


@click.command("review", short_help="Decide, comment and return grades, in a browser.")
@click.argument("out", type=path(), metavar="DIR")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--starter", type=path(), metavar="PATH", help="Given code: not counted as copied.")
@click.option("--no-sandbox", is_flag=True, help="Run a chosen file unconfined.")
def command(out: Path, port: int, no_browser: bool, starter: Path | None, no_sandbox: bool) -> int:
    """Open the class that `judge grade` wrote to DIR. Only this machine can reach the page, and
    only by the address that is printed. Every decision is stored at once; Ctrl-C ends it.

    \b
    Example: judge review hw3
    """
    from judge.classroom.review.server import opened_in_browser, serve

    stack = ExitStack()

    def announce(address: str) -> None:
        click.echo(f"Review at {address}\nEvery decision is stored at once. Ctrl-C ends it.")
        if not no_browser:
            stack.enter_context(opened_in_browser(address, out))

    if no_sandbox:
        warn("submissions run unconfined, though their limits hold: --no-sandbox was given")
    with stack:
        serve(out, port, GradeOptions(no_sandbox=no_sandbox), starter, announce)
    return 0
