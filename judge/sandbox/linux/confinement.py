"""Decide which files a run may use, and hold the Landlock and seccomp rules that enforce it."""

import os
from collections.abc import Iterable, Iterator

from msgspec import Struct

from judge.model.program import Language
from judge.sandbox.folders.box import Box
from judge.sandbox.linux import landlock
from judge.sandbox.linux.seccomp import Filters

_READ = landlock.READ_FILE | landlock.READ_DIR
_RUN = _READ | landlock.EXECUTE
_WRITE = landlock.WRITE_FILE | landlock.TRUNCATE
_WORK = (
    _READ
    | _WRITE
    | landlock.MAKE_REG
    | landlock.MAKE_DIR
    | landlock.MAKE_SYM
    | landlock.REMOVE_FILE
    | landlock.REMOVE_DIR
    | landlock.REFER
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


class Confinement(Struct, frozen=True):
    landlock_abi: int = 0
    filters: Filters = Filters()
    hidden: tuple[str, ...] = ()
    """These paths are never readable, even if they lie among the interpreter's libraries."""

    def ruleset(
        self, language: Language, box: Box, *, is_compiler: bool, also_readable: Iterable[str] = ()
    ) -> int | None:
        """Return the descriptor of a ruleset for runs in this box, or None without Landlock."""
        if not self.landlock_abi:
            return None
        granted = _grants_for_run(language, box, self.hidden, is_compiler=is_compiler)
        extra = ((path, landlock.READ_FILE) for path in also_readable)
        return landlock.build_ruleset(self.landlock_abi, (*granted, *extra))


def _grants_for_run(
    language: Language, box: Box, hidden: Iterable[str], *, is_compiler: bool
) -> Iterator[tuple[str, int]]:
    """Yield each path that a run may use, with its Landlock rights."""
    yield box.program.path, _RUN
    # A compile command may run a script from the sources, which are in the scratch folder.
    yield box.scratch.path, _WORK | (landlock.EXECUTE if is_compiler else 0)
    yield "/dev/null", _READ | _WRITE
    for path in _SYSTEM_DATA:
        yield path, _READ
    roots = set(map(os.path.realpath, _LIBRARIES + language.readable))
    secrets = {*hidden, *(copy for root in roots for copy in _installed_judges(root))}
    for root in roots:
        yield from _grants_around(root, secrets)


def _installed_judges(root: str) -> Iterator[str]:
    """Yield each installation of judge under a library folder. Each holds bundled answers."""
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


def _grants_around(path: str, secrets: set[str]) -> Iterator[tuple[str, int]]:
    """Grant `path`, but not the secrets inside it.

    Landlock has no rule that denies, so each entry beside a secret is granted separately.
    """
    if path in secrets:
        return
    prefix = path.rstrip("/") + "/"
    if not any(secret.startswith(prefix) for secret in secrets):
        yield path, _RUN
        return
    yield path, landlock.READ_DIR  # `import` lists a folder to find a module
    try:
        entries = list(os.scandir(path))
    except OSError:
        return
    for entry in entries:
        if not entry.is_symlink():  # a rule on a link would be a rule on wherever it leads
            yield from _grants_around(entry.path, secrets)
