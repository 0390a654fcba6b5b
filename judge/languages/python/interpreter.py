"""Find the Python interpreter that runs a program, and the others that are installed."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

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


class _Interpreter(Struct, frozen=True):
    """What an interpreter says about itself."""

    executable: str
    implementation: str
    version: str
    readable: list[str]
    """The paths that the sandbox must let the interpreter read."""
    packages: list[str]
    """The folders that hold its installed packages."""
    user_base: str
    can_fork: bool
    launched: str
    """The real interpreter, if the executable is only a launcher for it. Otherwise empty."""


def find_python(command: str | None = None, arguments: Sequence[str] = ()) -> Language:
    """Return the interpreter that `command` starts. Without a command, return judge's own."""
    if command is None or command == sys.executable:
        python = _Interpreter(**describe.describe())
    else:
        python = _ask(command)
    if tuple(map(int, python.version.split(".")[:2])) < _OLDEST:
        raise UsageError(f"{command} is Python {python.version}. Name Python 3.8 or later.")
    if not any("{entry}" in word for word in arguments):
        arguments = (*arguments, SCRIPT)
    environment = [*_ENVIRONMENT, ("PYTHONUSERBASE", python.user_base)]
    if python.launched:
        # Skip the launcher, as `multiprocessing` does. The Microsoft Store's Python might leave
        # the launcher's Windows job object.
        environment.append(("__PYVENV_LAUNCHER__", python.executable))
    return Language(
        name="python" if python.implementation == "cpython" else python.implementation,
        family="python",
        version=python.version,
        run=(python.launched or python.executable, *arguments),
        readable=tuple(python.readable),
        packages=tuple(python.packages),
        environment=tuple(environment),
        can_fork=python.can_fork and tuple(arguments) == (SCRIPT,),  # a fork cannot apply options
        can_dump_stack=True,
        reads_own_maps=True,  # Python 3.14 reads /proc/self/maps, or assumes a 4 MB stack
    )


def has_package(language: Language, module: str) -> bool:
    package = module.partition(".")[0]
    return package.isidentifier() and bool(PathFinder.find_spec(package, list(language.packages)))


def other_pythons(own: Language) -> list[Language]:
    """Return the other installations of CPython that judge can use, the oldest first."""
    found = []
    for path in _installed_executables():
        if _installation_of(path) == _installation_of(Path(own.run[0])):
            continue
        with contextlib.suppress(UsageError):  # it is too old, or does not start
            other = find_python(str(path), own.run[1:])
            if other.name == "python":
                limits = {"time_factor": own.time_factor, "extra_memory_mb": own.extra_memory_mb}
                found.append(replace(other, **limits))
    return sorted(found, key=lambda language: language.release)


def _installed_executables() -> Iterator[Path]:
    """Yield one executable of each installation. None is started, as that would be slow."""
    from findpython.providers import ALL_PROVIDERS

    seen = set()
    for kind in ALL_PROVIDERS.values():
        with contextlib.suppress(OSError):
            provider = kind.create()
            if not provider:
                continue
            for python in provider.find_pythons():
                installation = _installation_of(python.executable)
                if installation not in seen and not _is_shim(python.executable):
                    seen.add(installation)
                    yield python.executable


def _installation_of(executable: Path) -> Path:
    """Return a path that identifies the executable's installation.

    A virtual environment is a separate installation, because it has its own packages, although its
    executable is only a link.
    """
    environment = executable.parent.parent
    return environment if (environment / "pyvenv.cfg").exists() else executable.resolve()


def _is_shim(executable: Path) -> bool:
    """True for a version manager's script, which only starts an interpreter that we find anyway."""
    with executable.open("rb") as file:
        return file.read(2) == b"#!"


def _ask(command: str) -> _Interpreter:
    """Ask an interpreter to describe itself.

    It runs outside the sandbox, as a version manager's script needs the user's environment.
    """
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
        return _Interpreter(**json.loads(answer.stdout.splitlines()[-1]))
    except OSError as error:
        raise UsageError(
            f"{command}: cannot start it: {error.strerror}. Name a Python interpreter, "
            "such as /usr/bin/python3."
        ) from None
    except (subprocess.SubprocessError, ValueError, IndexError, TypeError):
        raise UsageError(
            f"{command} does not answer as Python 3.8 or later does. Name another interpreter."
        ) from None
