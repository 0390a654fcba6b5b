"""The command line: parse, call one use case, print, choose the exit code."""

import gc
import importlib
import os
import sys
from typing import NoReturn

import click

from judge import __version__
from judge.cli.console import prepare_console
from judge.errors import JudgeError, UsageError, suggestion
from judge.text import visible

FAILED, WRONG_USAGE, JUDGE_FAILED, INTERRUPTED = 1, 2, 3, 130
_COMMANDS = (
    "run",
    "explain",
    "list",
    "show",
    "stress",
    "init",
    "new",
    "import",
    "generate",
    "verify",
    "grade",
    "regrade",
    "review",
    "similar",
    "export",
    "doctor",
)


class _LazyGroup(click.Group):
    """Each command is the module of its name, imported only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:  # the shell is completing
                return None
            ctx.fail(f"No such command '{cmd_name}'. {suggestion(cmd_name, _COMMANDS)}")
        command: click.Command = importlib.import_module(f"judge.cli.{cmd_name}_command").command
        return command


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Start with: judge show lightsout, then: judge run solution.py lightsout",
)
@click.version_option(__version__, message="judge %(version)s")
def _judge() -> None:
    """Run solutions to online-judge problems under limits, and explain every failure."""


def warn(message: str) -> None:
    click.echo(f"warning: {visible(message)}", err=True)


def main() -> NoReturn:
    prepare_console()
    code = _exit_code()
    gc.freeze()  # or the interpreter spends a tenth of a short run collecting at exit
    sys.exit(code)


def _run_command() -> int:
    try:
        # On Windows click would expand patterns, and take hw[1].py for hw1.py.
        code = _judge.main(prog_name="judge", standalone_mode=False, windows_expand_args=False)
    except click.Abort as abort:
        # click takes any EOFError for Ctrl-D at a prompt, but no command has a prompt.
        raise abort.__context__ or KeyboardInterrupt() from None
    return int(code or 0)


def _exit_code() -> int:
    try:
        return _run_command()
    except click.ClickException as error:
        error.show()
        return WRONG_USAGE
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        return INTERRUPTED
    except UsageError as error:
        return _fail(str(error), WRONG_USAGE)
    except (JudgeError, OSError) as error:
        from judge.report.os_errors import describe_failure

        return _fail(describe_failure(error), JUDGE_FAILED)
    except Exception as error:
        if os.environ.get("JUDGE_DEBUG"):
            raise
        return _fail(f"a bug in judge: {error!r}. JUDGE_DEBUG=1 shows where.", JUDGE_FAILED)


def _fail(message: str, code: int) -> int:
    click.echo("error: " + visible(message, keep="\n"), err=True)
    return code
