"""Find a Python interpreter."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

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


def has_package(language: Language, module: str) -> bool:
    package = module.partition(".")[0]
    return package.isidentifier() and bool(PathFinder.find_spec(package, list(language.packages)))


def other_pythons(own: Language) -> list[Language]:
    """The other installations of CPython that judge can use, the oldest first."""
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
    """One for each installation. None of them is started here, which would be slow."""
    from findpython.providers import ALL_PROVIDERS

    seen = set()
    for kind in ALL_PROVIDERS.values():
        with contextlib.suppress(OSError):
            provider = kind.create()
            for python in provider.find_pythons() if provider else ():
                installation = _installation_of(python.executable)
                if installation not in seen and not _is_shim(python.executable):
                    seen.add(installation)
                    yield python.executable


def _installation_of(executable: Path) -> Path:
    """A virtual environment has packages of its own, though its executable is only a link."""
    environment = executable.parent.parent
    return environment if (environment / "pyvenv.cfg").exists() else executable.resolve()


def _is_shim(executable: Path) -> bool:
    """A version manager's script only starts an interpreter that is found in its own right."""
    with executable.open("rb") as file:
        return file.read(2) == b"#!"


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
