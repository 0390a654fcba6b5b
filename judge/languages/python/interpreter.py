"""Find a Python interpreter."""

import os
import sys
from collections.abc import Sequence

from judge.errors import UsageError
from judge.languages.python.guest import describe
from judge.model.program import Language

_OLDEST = (3, 8)
SCRIPT = "{dir}/{entry}"
_ENVIRONMENT = (
    ("PYTHONHASHSEED", "0"),  # the same order of sets, so the same verdict, on every run
    ("PYTHONUTF8", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONFAULTHANDLER", "1"),
)


def find_python(command: str | None = None, arguments: Sequence[str] = ()) -> Language:
    """The interpreter that `command` starts, by default the judge's own, with these arguments."""
    facts = describe.describe() if command in (None, sys.executable) else _ask(str(command))
    executable, implementation, version, readable, packages, user_base, can_fork, launched = facts
    if tuple(map(int, version.split(".")[:2])) < _OLDEST:
        raise UsageError(f"{command} is Python {version}. Name Python 3.8 or later.")
    if not any("{entry}" in word for word in arguments):
        arguments = (*arguments, SCRIPT)
    environment = [*_ENVIRONMENT, ("PYTHONUSERBASE", user_base)]
    if launched:  # as `multiprocessing` does. The Store's Python might leave a launcher's job.
        environment.append(("__PYVENV_LAUNCHER__", executable))
    return Language(
        name="python" if implementation == "cpython" else implementation,
        family="python",
        version=version,
        run=(launched or executable, *arguments),
        readable=tuple(readable),
        packages=tuple(packages),
        environment=tuple(environment),
        can_fork=can_fork and tuple(arguments) == (SCRIPT,),  # flags act at start-up
        can_dump_stack=True,
        reads_own_maps=True,  # 3.14 has glibc do so, or else assumes a stack of 4 MB
    )


def _ask(command: str) -> tuple[str, str, str, list[str], list[str], str, bool, str]:
    """Run in the user's own environment, which a version manager's shim needs."""
    import json
    import subprocess

    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    try:
        answer = subprocess.run(
            [os.path.expanduser(command), "-B", describe.__file__],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=60,
            check=True,
        )
        executable, name, version, readable, packages, base, forks, launched = json.loads(
            answer.stdout.splitlines()[-1]
        )
    except OSError as error:
        raise UsageError(
            f"{command}: cannot start it: {error.strerror}. Name a Python interpreter, "
            "such as /usr/bin/python3."
        ) from None
    except (subprocess.SubprocessError, ValueError, IndexError, TypeError):
        raise UsageError(
            f"{command} does not answer as Python 3.8 or later does. Name another interpreter."
        ) from None
    return executable, name, version, readable, packages, base, forks, launched
