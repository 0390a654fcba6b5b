"""Kinds of argument, each with its shell completion."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.errors import UsageError
from judge.formats.workspace import Workspace
from judge.shell import quoted

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def path() -> click.Path:
    """Whoever opens it says what is wrong with it."""
    return click.Path(readable=False, path_type=Path)


def complete_problem(_: click.Context, __: click.Parameter, start: str) -> "list[CompletionItem]":
    """Names that the shell can take as they are; failing those, paths."""
    from click.shell_completion import CompletionItem

    names = []
    with contextlib.suppress(UsageError, OSError):
        names = [name for name in Workspace.current().problem_folders() if quoted(name) == name]
    found = [CompletionItem(name) for name in names if name.startswith(start)]
    return found or [CompletionItem(start, type="file")]
