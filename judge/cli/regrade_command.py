from pathlib import Path
from typing import Any

import click

from judge.classroom.assignment import ASSIGNMENT_FILE, read_assignment
from judge.classroom.judging.whole_class import GradeOptions
from judge.cli.arguments import path
from judge.cli.grade_command import carry_out, run_options
from judge.errors import UsageError


@click.command("regrade", short_help="Grade an assignment again, as it was last given.")
@click.argument("out", type=path(), metavar="DIR")
@run_options
def command(out: Path, dry_run: bool, **flags: Any) -> int:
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
    return carry_out(assignment, out, GradeOptions(**flags), dry_run=dry_run)
