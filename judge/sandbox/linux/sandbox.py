"""Detect which protections this Linux kernel offers, and make runners that use them."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from judge.model.program import Language
from judge.sandbox.interface import Dialogue, Runner
from judge.sandbox.linux import landlock, seccomp
from judge.sandbox.linux.confinement import Confinement
from judge.sandbox.linux.runner import LinuxRunner
from judge.sandbox.posix.sandbox import PosixSandbox
from judge.sandbox.streams import AnonymousFile
from judge.sandbox.system.posix_files import temporary_root

_SWITCH = "JUDGE_SANDBOX_FEATURES"


class LinuxSandbox(PosixSandbox, frozen=True):
    confinement: Confinement = Confinement()

    @classmethod
    def detect(cls, hidden: Iterable[Path]) -> Self:
        """Return the strongest sandbox that the kernel allows.

        The setting JUDGE_SANDBOX_FEATURES="landlock=2,seccomp=0" imitates an older kernel.
        """
        caps = _feature_caps()
        abi, filters, gaps = 0, seccomp.Filters(), []
        try:
            abi = landlock.abi_version()
            if caps.get("landlock", "").isdigit():
                abi = min(abi, int(caps["landlock"]))
            if not abi:
                raise OSError(f"switched off by {_SWITCH}")
        except OSError as error:
            gaps.append(f"no Landlock, so files are not protected ({error})")
        try:
            if caps.get("seccomp") == "0":
                raise OSError(f"switched off by {_SWITCH}")
            filters = seccomp.build_filters(guard_truncation=abi < landlock.TRUNCATE_ABI)
        except OSError as error:
            gaps.append(f"no seccomp, so the network and processes are not blocked ({error})")
        paths = (*hidden, Path(__file__).parents[2], Path(temporary_root()))
        return cls(tuple(gaps), Confinement(abi, filters, tuple(map(os.path.realpath, paths))))

    @property
    def mechanisms(self) -> tuple[tuple[str, str], ...]:
        abi, has_filter = self.confinement.landlock_abi, self.confinement.filters.server
        return (
            ("Landlock", f"version {abi}" if abi else "no"),
            ("seccomp", "yes" if has_filter else "no"),
        )

    def runner(
        self,
        language: Language,
        *,
        warm: bool = True,
        preloads: tuple[str, ...] = (),
        allow_processes: bool = False,
    ) -> Runner:
        return LinuxRunner(
            language,
            self.confinement,
            warm=warm,
            preloads=preloads,
            allow_processes=allow_processes,
        )

    def dialogue(self, max_bytes: int) -> Dialogue:
        from judge.sandbox.linux.dialogue import LinuxRelay

        return LinuxRelay(max_bytes)

    @contextlib.contextmanager
    def paths_of(self, attachments: Sequence[AnonymousFile]) -> Iterator[Sequence[str]]:
        """Give the attachments' paths under /dev/fd, so that nothing needs copying.

        Only Linux opens such a path at the file's start, with a position of its own.
        """
        yield [f"/dev/fd/{number}" for number, _ in enumerate(attachments, 3)]


def _feature_caps() -> dict[str, str]:
    """Return the highest version that the environment allows for each mechanism that it names."""
    caps = {}
    for setting in os.environ.get(_SWITCH, "").split(","):
        mechanism, _, version = setting.partition("=")
        caps[mechanism] = version
    return caps
