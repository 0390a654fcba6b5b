from datetime import datetime
from pathlib import Path
from typing import Any

import click

from judge.classroom.grading import GradeOptions, grade, take_in
from judge.classroom.output.summary import grading_report, matching_report
from judge.cli import JUDGE_FAILED, warn
from judge.errors import UsageError
from judge.report.progress import Progress


@click.command("grade", short_help="Grade a class from a folder or the course site's zip.")
@click.argument("source", type=Path)
@click.argument("names", nargs=-1, required=True, metavar="PROBLEM...")
@click.option("--out", type=Path, required=True, metavar="DIR", help="Results go here; reuse it.")
@click.option(
    "--roster", type=Path, metavar="FILE", help="Students, or the site's gradebook export."
)
@click.option("--column", metavar="TITLE", help="The gradebook's column to fill in.")
@click.option(
    "--due", metavar="TIME", help="Such as '2026-03-04 23:59'; local unless it has a zone."
)
@click.option("-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cases at once.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@click.option(
    "--dry-run", is_flag=True, help="Show how files match students and problems, and stop."
)
@click.option("--rejudge", is_flag=True, help="Run everything again instead of reusing results.")
@click.option("--show-secret", is_flag=True, help="Let feedback explain failures on secret cases.")
@click.option("--no-sandbox", is_flag=True, help="Run submissions unconfined.")
def command(
    source: Path, names: tuple[str, ...], dry_run: bool, due: str | None, **flags: Any
) -> int:
    """Grade every submission in SOURCE, a folder or a zip from Canvas, Moodle, Blackboard or
    Gradescope. The same command resumes an interrupted run, and regrades only what changed.

    \b
    Example: judge grade submissions.zip lightsout frog --roster gradebook.csv --out hw3
    """
    options = GradeOptions(due=_moment(due) if due else None, **flags)
    intake = take_in(source, names, options)
    for warning in intake.warnings:
        warn(warning)
    if dry_run:
        click.echo(matching_report(intake))
        return 0
    if options.no_sandbox:
        warn("submissions run unconfined, though their limits hold: --no-sandbox was given")
    with Progress("Grading") as progress:
        book, moved = grade(intake, options, progress, warn)
    for warning in (text for problem in book.problems for text in problem.warnings):
        if warning not in intake.warnings:
            warn(warning)
    click.echo(grading_report(book, moved, intake, options.out))
    return JUDGE_FAILED if any(grade.status == "judge error" for grade in book.grades) else 0


def _moment(text: str) -> datetime:
    try:
        if ":" in text:  # a date alone could mean the start of that day or its end
            return datetime.fromisoformat(text).astimezone()
    except ValueError:
        pass
    raise UsageError(f"--due '{text}' is not a date and time. Write it as '2026-03-04 23:59'.")
