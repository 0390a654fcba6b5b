"""`judge doctor`: print which protections of the sandbox work here, and the toolchains found."""

import platform

import click
from tabulate import tabulate

from judge import __version__
from judge.cli import FAILED
from judge.doctor import examine
from judge.engine.opening import toolchains_of
from judge.errors import JudgeError, UsageError
from judge.formats.workspace import Workspace
from judge.languages import Toolchains
from judge.sandbox import find_sandbox
from judge.text import visible


@click.command("doctor", short_help="Try each protection, and say which are in force here.")
def command() -> int:
    """Try each protection, and say which are in force here and why not.

    Exit code: 0 if all are in force, else 1.
    """
    toolchains = toolchains_of(Workspace.current())
    python = toolchains.language("python")
    sandbox = find_sandbox()
    click.echo(f"judge {__version__} on {platform.system()} {platform.release()}")
    runner = "warm" if python.can_fork else "cold"
    click.echo(f"Python {python.version} at {visible(python.run[0])}, {runner} runner")
    if sandbox.mechanisms:
        click.echo(" ".join(f"{name}: {state}." for name, state in sandbox.mechanisms))
    findings = examine(python, sandbox)
    rows = [(finding.protection, "yes" if finding.in_force else "NO") for finding in findings]
    click.echo("\n" + tabulate(rows, ("protection", "in force")))
    rows = [
        (visible(name), visible(_describe_toolchain(toolchains, name)))
        for name in toolchains.settings
    ]
    click.echo("\n" + tabulate(rows, ("language", "toolchain")))
    for gap in sandbox.gaps:
        click.echo(f"\nWhy: {gap}.")
    if sandbox.is_full and all(finding.in_force for finding in findings):
        click.echo("\nSubmissions run confined.")
        return 0
    click.echo("\nSubmissions are not fully confined here: run only code that you trust.")
    return FAILED


def _describe_toolchain(toolchains: Toolchains, name: str) -> str:
    try:
        language = toolchains.language(name)
    except (JudgeError, UsageError) as error:
        return str(error)
    return toolchains.family(name).describe(language)
