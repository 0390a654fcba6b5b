"""`judge verify`: check problems for their setter, and print the findings as text or JSON."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from judge.authoring.verify import ProblemFinding, Verification, verify
from judge.authoring.verify.mutants import MutantOptions
from judge.cli import FAILED, WRONG_USAGE
from judge.cli.arguments import Seconds, complete_problem, path
from judge.engine.opening import open_problem
from judge.errors import UsageError
from judge.formats.cases import COUNTEREXAMPLES
from judge.formats.workspace import Workspace
from judge.report.as_json import SCHEMA
from judge.report.progress import Progress
from judge.report.strength import strength_lines
from judge.report.style import Style
from judge.text import counted, visible

_MAX_OF_A_KIND = 8
"""The text report lists at most this many findings with the same `ProblemFinding.check`."""
_UNREADABLE = "folder"
"""The `ProblemFinding.check` of a problem whose folder cannot be read."""
_ALWAYS_LISTED = "submissions"
"""The `ProblemFinding.check` whose findings are all listed, however many there are."""


@click.command("verify", short_help="Check problems: data, solvers, samples, time limit.")
@click.argument("names", nargs=-1, metavar="[PROBLEM]...", shell_complete=complete_problem)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--mutants", is_flag=True, help="Also look for small mistakes that pass the cases.")
@click.option("--seconds", type=Seconds(), metavar="N", help="For each problem's mutants (120).")
@click.option("--out", type=path(), metavar="DIR", help="For cases to keep (counterexamples).")
def command(
    names: tuple[str, ...], as_json: bool, mutants: bool, seconds: float | None, out: Path | None
) -> int:
    """Check each PROBLEM, or all in the workspace, and report every finding.

    Exit code: 0 no fault, 1 a fault, 2 a problem is unreadable.
    """
    if not mutants and (seconds or out):
        raise UsageError("--seconds and --out are for mutants. Add --mutants.")
    options = MutantOptions(seconds or 120, out or Path(COUNTEREXAMPLES)) if mutants else None
    workspace = Workspace.current()
    results = []
    for folder in workspace.locate_all(names):
        with Progress(f"Verifying {visible(folder.name)}") as progress:
            results.append(_verify(folder, workspace, progress, options))
        if not as_json:
            _print_verification(results[-1], Style.of(sys.stdout))
    if as_json:
        ok = all(result.ok for result in results)
        problems = [{"ok": result.ok, **msgspec.to_builtins(result)} for result in results]
        click.echo(json.dumps({"schema": SCHEMA, "ok": ok, "problems": problems}, indent=1))
    return _exit_code(results)


def _exit_code(results: Sequence[Verification]) -> int:
    if any(finding.check == _UNREADABLE for result in results for finding in result.findings):
        return WRONG_USAGE
    return 0 if all(result.ok for result in results) else FAILED


def _verify(
    folder: Path, workspace: Workspace, progress: Progress, options: MutantOptions | None
) -> Verification:
    try:
        return verify(open_problem(folder, workspace), workspace, progress, options)
    except UsageError as error:
        return Verification(folder.name, (ProblemFinding(_UNREADABLE, str(error)),))


def _print_verification(result: Verification, style: Style) -> None:
    faults = sum(finding.is_fault for finding in result.findings)
    state = style.wrong(counted(faults, "fault")) if faults else style.right("ok")
    if result.cases:
        submissions = counted(result.submissions, "sample submission")
        state += f" ({counted(result.cases, 'case')}, {submissions})"
    click.echo(f"{visible(result.problem)}: {state}")
    _print_findings(result.findings, style)
    if result.suggested_time_limit:
        click.echo(
            f"  time limit {result.time_limit:g} s; the slowest accepted run took "
            f"{result.slowest_accepted_seconds:.2f} s, "
            f"which suggests {result.suggested_time_limit:g} s"
        )
    if result.mutants:
        for line in strength_lines(result.mutants, style):
            click.echo(f"  {line}")


def _print_findings(findings: Sequence[ProblemFinding], style: Style) -> None:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.check] += 1
        if seen[finding.check] <= _MAX_OF_A_KIND or finding.check == _ALWAYS_LISTED:
            label = style.wrong("fault") if finding.is_fault else style.note("note")
            click.echo(f"  {label} ({finding.check}): {visible(finding.message)}")
    for check, count in seen.items():
        if count > _MAX_OF_A_KIND and check != _ALWAYS_LISTED:
            click.echo(f"  and {count - _MAX_OF_A_KIND} more about {check}; --json lists all")
