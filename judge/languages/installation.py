"""Find where a language's tools are installed, and tell when that installation has changed."""

import contextlib
import glob
import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.model.program import Language, LanguageSettings


def locate_tools(name: str, family: str, entry: LanguageSettings) -> Language:
    """Return the language with the full paths of its tools, and the folders that they read."""
    run, compile_command = (command_of(name, entry, text) for text in (entry.run, entry.compile))
    tools = [command[0] for command in (compile_command, run) if command and "{" not in command[0]]
    version = hashlib.sha256(repr((entry.compile, entry.run)).encode())
    for tool in tools:
        version.update(Path(tool).read_bytes())
    return Language(
        name,
        family,
        version.hexdigest()[:16],
        run,
        compile=compile_command,
        extensions=entry.dotted_extensions,
        readable=_readable(tools),
    )


def command_of(name: str, entry: LanguageSettings, text: str | None) -> tuple[str, ...]:
    """Split a configured command into words, and replace the tool's name by its full path."""
    try:
        words = shlex.split((text or "").replace(os.sep, "/"))  # on Windows, \ is no escape
    except ValueError:
        raise UsageError(f"judge.yaml: languages.{name} leaves a quote open. Close it.") from None
    if not words or "{" in words[0]:
        return tuple(words)
    path = shutil.which(os.path.expanduser(words[0]))
    if not path:
        advice = " and put it on the PATH"
        if entry.package and sys.platform == "linux":
            advice = f" (Debian, Ubuntu: apt install {entry.package})"
        raise JudgeError(f"{name} needs {words[0]}, which is not installed. Install it{advice}.")
    return os.path.abspath(path), *words[1:]


def _readable(tools: list[str]) -> tuple[str, ...]:
    """Return the tools, and the usual folders of their installations and of the system."""
    parts = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")
    homes = {Path("/usr"), Path("/usr/local")}
    homes.update(Path(tool).resolve().parent.parent for tool in tools)
    patterns = [os.path.join(glob.escape(str(home)), part) for home in homes for part in parts]
    # conda keeps a JDK in a folder of its own, and the libraries that it needs above that.
    above = {folder for home in homes for folder in home.parents}
    patterns += [glob.escape(str(top / "lib")) for top in above if _is_conda_prefix(top)]
    return (*tools, "/bin", *paths_matching(patterns))


def _is_conda_prefix(folder: Path) -> bool:
    return os.path.isdir(folder / "conda-meta")


def paths_matching(patterns: Sequence[str]) -> tuple[str, ...]:
    expanded = map(os.path.expanduser, patterns)
    return tuple(sorted(path for pattern in expanded for path in glob.glob(pattern)))


def installation_digest(language: Language) -> str:
    """Return a hash of the sizes and times of the language's tools, folders and packages."""
    words = (*language.compile, *language.run, *language.readable)
    # `bin/python` and `bin/python3` link to one interpreter, so resolve links. Virtual environments
    # that share an interpreter still differ by their packages.
    real = [os.path.realpath(word) if os.path.isabs(word) else word for word in words]
    state = hashlib.sha256(repr((real, language.environment)).encode())
    packages = set(map(os.path.realpath, language.packages))
    for path in (
        *(path for path in real if os.path.isabs(path) and path not in packages),
        *_files(language.packages),
    ):
        with contextlib.suppress(OSError):  # a missing path cannot affect a program
            status = os.stat(path)
            state.update(repr((path, status.st_size, status.st_mtime_ns)).encode())
    return state.hexdigest()[:32]


def package_times(language: Language) -> list[tuple[str, int]]:
    """Return when each folder of packages last gained or lost an entry, as an installer makes it.

    This is far quicker than `installation_digest`, but misses a file that is edited in place.
    """
    folders = filter(os.path.exists, language.packages)
    return [(folder, os.stat(folder).st_mtime_ns) for folder in folders]


def _files(roots: Iterable[str]) -> Iterator[str]:
    for root in roots:
        if os.path.isfile(root):
            yield root
        for folder, inner, names in os.walk(root):
            # Python may write bytecode at any time, and that changes no result.
            inner[:] = sorted(set(inner) - {"__pycache__"})
            links = [name for name in inner if os.path.islink(f"{folder}/{name}")]
            yield from (f"{folder}/{name}" for name in sorted(names) + links)
