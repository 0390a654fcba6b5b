"""Which paths a run may use."""

import os
from collections.abc import Iterable, Iterator

from judge.model.program import Language
from judge.sandbox.folders.box import Box
from judge.sandbox.linux import landlock as rights

_READ = rights.READ_FILE | rights.READ_DIR
_RUN = _READ | rights.EXECUTE
_WRITE = rights.WRITE_FILE | rights.TRUNCATE
_WORK = (
    _READ
    | _WRITE
    | rights.MAKE_REG
    | rights.MAKE_DIR
    | rights.MAKE_SYM
    | rights.REMOVE_FILE
    | rights.REMOVE_DIR
    | rights.REFER
)
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store")
_SYSTEM_DATA = (
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/os-release",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/usr/share/zoneinfo",
)


def for_run(
    language: Language, box: Box, hidden: Iterable[str], *, is_compiler: bool
) -> Iterator[tuple[str, int]]:
    yield box.program.path, _RUN
    # A compile command may be a script among the sources, which it finds in the scratch.
    yield box.scratch.path, _WORK | (rights.EXECUTE if is_compiler else 0)
    yield "/dev/null", _READ | _WRITE
    for path in _SYSTEM_DATA:
        yield path, _READ
    roots = set(map(os.path.realpath, _LIBRARIES + language.readable))
    secrets = {*hidden, *(copy for root in roots for copy in _installed_judges(root))}
    for root in roots:
        yield from _around(root, secrets)


def _installed_judges(root: str) -> Iterator[str]:
    """Any installation of this package under a library folder: each carries bundled answers."""
    try:
        pythons = [name for name in os.listdir(root) if name.startswith(("python", "pypy"))]
    except OSError:
        return
    folders = [root] + [
        os.path.join(root, python, site)
        for python in ("", *pythons)
        for site in ("site-packages", "dist-packages")
    ]
    for folder in folders:
        if os.path.isdir(copy := os.path.join(folder, "judge")):
            yield os.path.realpath(copy)


def _around(path: str, secrets: set[str]) -> Iterator[tuple[str, int]]:
    """Grant `path` without the secrets inside it. Landlock cannot deny, so grant their siblings."""
    if path in secrets:
        return
    prefix = path.rstrip("/") + "/"
    if not any(secret.startswith(prefix) for secret in secrets):
        yield path, _RUN
        return
    yield path, rights.READ_DIR  # `import` lists a folder to find a module
    try:
        entries = list(os.scandir(path))
    except OSError:
        return
    for entry in entries:
        if not entry.is_symlink():  # a rule on a link would be a rule on wherever it leads
            yield from _around(entry.path, secrets)
