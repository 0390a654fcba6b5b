"""Kinds of argument, each with its shell completion."""

import contextlib
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from judge.errors import UsageError
from judge.formats.workspace import Workspace
from judge.shell import quoted

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class _Path(click.Path):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> "list[CompletionItem]":
        return _paths(incomplete)


def path(kind: type[str] | type[Path] = Path) -> click.Path:
    """Whoever opens it says what is wrong with it."""
    return _Path(readable=False, path_type=kind)


class Seconds(click.FloatRange):
    """A time budget."""

    def __init__(self) -> None:
        super().__init__(0, 86400, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        return self.fail("it is not a number.", param, ctx) if math.isnan(seconds) else seconds


def complete_problem(_: click.Context, __: click.Parameter, start: str) -> "list[CompletionItem]":
    """Names that the shell can take as they are; failing those, paths."""
    from click.shell_completion import CompletionItem

    names = []
    with contextlib.suppress(UsageError, OSError):
        names = [name for name in Workspace.current().problem_folders() if quoted(name) == name]
    found = [CompletionItem(name) for name in names if name.startswith(start)]
    return found or _paths(start)


def _paths(start: str) -> "list[CompletionItem]":
    """Given nothing, PowerShell completes paths itself, and quotes them as click does not."""
    from click.shell_completion import CompletionItem

    is_powershell = os.environ.get("_JUDGE_COMPLETE", "").startswith("powershell")
    return [] if is_powershell else [CompletionItem(start, type="file")]
