"""`judge similar`: print the students whose programs are alike, as text or JSON."""

from pathlib import Path
from typing import Any

import click

from judge.classroom.similarity.download import SimilarOptions, compare_source
from judge.classroom.similarity.summary import json_lines, text_lines
from judge.cli import warn
from judge.cli.arguments import path


@click.command("similar", short_help="List the students whose programs are suspiciously alike.")
@click.argument("source", type=path())
@click.option("--starter", type=path(), metavar="PATH", help="Code that everyone was given.")
@click.option("--all", "every", is_flag=True, help="List every pair, however unlike.")
@click.option("--json", "as_json", is_flag=True, help="Print the groups and pairs as JSON.")
@click.option("--roster", type=path(str), metavar="FILE", help="As for grade, for the same keys.")
@click.option("--groups", type=path(str), metavar="FILE", help="As for grade: a team is no pair.")
@click.option("--encoding", metavar="NAME", help="Of tables and names that are not Unicode.")
@click.option(
    "--problem",
    "problems",
    multiple=True,
    metavar="NAME",
    help="A problem that files or folders are named after; repeat it.",
)
def command(source: Path, every: bool, as_json: bool, **flags: Any) -> int:
    """Compare the Python, C, C++ and Java programs in SOURCE: anything that `grade` takes, or the
    folder that it wrote. Nothing is run, and no grade changes.

    \b
    Example: judge similar submissions.zip --starter skeleton.py
    """
    comparison = compare_source(source, SimilarOptions(**flags), warn)
    for remark in comparison.remarks:
        warn(remark)
    lines_of = json_lines if as_json else text_lines
    for line in lines_of(comparison, every=every):
        click.echo(line)
    return 0
