"""Find the tools that a language's commands name, and what those need to read."""

import glob
import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.model.program import Language, LanguageSettings


def locate_tools(name: str, family: str, entry: LanguageSettings) -> Language:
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
    """The system's programs and headers, and the usual parts of wherever each tool is installed."""
    parts = ("lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")
    homes = {Path(tool).resolve().parent.parent for tool in tools} | {
        Path("/usr"),
        Path("/usr/local"),
    }
    patterns = [
        os.path.join(glob.escape(str(home)), part) for home in homes for part in ("bin", *parts)
    ]
    # conda keeps a JDK in a folder of its own, and the libraries that it needs above that.
    above = {folder for home in homes for folder in home.parents}
    patterns += [glob.escape(str(top / "lib")) for top in above if _is_conda_prefix(top)]
    return (*tools, "/bin", *matching(patterns))


def _is_conda_prefix(folder: Path) -> bool:
    return os.path.isdir(folder / "conda-meta")


def matching(patterns: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(path for p in patterns for path in glob.glob(os.path.expanduser(p))))
