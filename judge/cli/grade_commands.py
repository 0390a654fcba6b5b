"""`judge grade` and `judge regrade`: grade a class, and print a summary of the grades."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from judge.classroom.assignment import ASSIGNMENT_FILE, Assignment, read_assignment, updated
from judge.classroom.gradebook.lateness import has_offset
from judge.classroom.grading import grade, preview
from judge.classroom.judging.whole_class import GradeOptions
from judge.classroom.output.summary import grading_report, matching_report
from judge.classroom.preparation.prepare import prepare
from judge.cli import JUDGE_FAILED, warn
from judge.cli.arguments import complete_problem, path
from judge.errors import UsageError
from judge.report.progress import Progress
from judge.text import legible


def _grading_options(function: Callable[..., int]) -> Callable[..., int]:
    """Add the options that `grade` and `regrade` share to a command's function."""
    jobs = click.IntRange(1, 1024)
    for option in (
        click.option("--no-sandbox", is_flag=True, help="Run submissions unconfined."),
        click.option("--rejudge", is_flag=True, help="Run everything again; reuse no result."),
        click.option("--dry-run", is_flag=True, help="Show how files are matched, and stop."),
        click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster there."),
        click.option("-j", "--jobs", type=jobs, metavar="N", help="Cases at once."),
    ):
        function = option(function)
    return function


@click.command("grade", short_help="Grade a class from a folder or the course site's zip.")
@click.argument("source", type=path(str))
@click.argument(
    "problems", nargs=-1, required=True, metavar="PROBLEM...", shell_complete=complete_problem
)
@click.option("--out", type=path(), required=True, metavar="DIR", help="Results go here; reuse it.")
@click.option(
    "--roster",
    type=path(str),
    metavar="FILE",
    help="Students, or the site's gradebook export.",
)
@click.option(
    "--groups",
    type=path(str),
    metavar="FILE",
    help="Students with a group column, for teams.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column to fill in.")
@click.option("--encoding", metavar="NAME", help="Of tables and names that are not Unicode.")
@click.option(
    "--due", metavar="TIME", help="Such as '2026-03-04 23:59', or with ' Europe/Berlin' after it."
)
@click.option("--show-secret", is_flag=True, help="Let feedback explain failures on secret cases.")
@click.option(
    "--explain",
    type=click.IntRange(0, 86400),
    metavar="SECONDS",
    help="Spend so long on finding suspect lines, for the report.",
)
@click.option("--show-suspects", is_flag=True, help="Let feedback name those lines too.")
@_grading_options
def grade_command(out: Path, dry_run: bool, **flags: Any) -> int:
    """Grade every submission in SOURCE, a folder or a zip from Canvas, Moodle, Blackboard or
    Gradescope. The same command, or `judge regrade DIR`, resumes an interrupted run and regrades
    only what changed. The roster, groups, column, encoding and due time are remembered in DIR.

    \b
    Example: judge grade submissions.zip lightsout frog --roster gradebook.csv --out hw3
    """
    options = GradeOptions(**{name: flags.pop(name) for name in GradeOptions.__struct_fields__})
    given = Assignment(**flags)
    old = read_assignment(out)
    assignment = updated(old, given, out)
    lacks_offset = given.due and assignment.due == given.due and not has_offset(given.due)
    if lacks_offset and old and has_offset(old.due or ""):
        warn(f"the due time had an offset, and is now read in {assignment.time_zone}")
    if remembered := _remembered_options(assignment, given):
        click.echo(legible(f"As in {out / ASSIGNMENT_FILE}: {', '.join(remembered)}"), err=True)
    return _grade_and_report(assignment, out, options, dry_run=dry_run)


def _remembered_options(assignment: Assignment, given: Assignment) -> list[str]:
    """Return the options that were not `given` this time, and are kept from an earlier run."""
    options = []
    for name in ("roster", "groups", "column", "encoding", "due", "explain"):
        value = getattr(assignment, name)
        if value and not getattr(given, name):
            options.append(f"--{name} {value}")
    return options


def _grade_and_report(
    assignment: Assignment, out: Path, options: GradeOptions, *, dry_run: bool
) -> int:
    """Grade the assignment, print the summary, and return the exit code."""
    if assignment.show_suspects and not assignment.explain:
        raise UsageError("there are no suspect lines to show. Add --explain SECONDS to find them.")
    with prepare(assignment, out, warn) as prepared:
        if dry_run:
            click.echo(matching_report(*preview(prepared)))
            return 0
        if options.no_sandbox:
            warn("submissions run unconfined, though their limits hold: --no-sandbox was given")
        with Progress("Grading") as progress:
            scored, changes = grade(prepared, options, progress, warn)
    for before, after in zip(prepared.problems, scored.book.problems, strict=True):
        for warning in after.warnings[len(before.warnings) :]:
            warn(warning)
    click.echo(grading_report(scored, changes, out))
    return JUDGE_FAILED if any(grade.status == "judge error" for grade in scored.grades) else 0


@click.command("regrade", short_help="Grade an assignment again, as it was last given.")
@click.argument("out", type=path(), metavar="DIR")
@_grading_options
def regrade_command(out: Path, dry_run: bool, **flags: Any) -> int:
    """Repeat the `judge grade` that wrote DIR, with today's submissions, tests and overrides.
    What it was given stands in DIR/assignment.yaml, which you may edit.

    \b
    Example: judge regrade hw3
    """
    assignment = read_assignment(out)
    if not assignment:
        raise UsageError(
            f"{out / ASSIGNMENT_FILE} is not there. Run judge grade with --out {out} once; "
            "from then on it is remembered."
        )
    return _grade_and_report(assignment, out, GradeOptions(**flags), dry_run=dry_run)
