"""Run programs on Linux: the POSIX runner, with Landlock, seccomp and a memory ceiling added."""

import contextlib
import os
import resource
import signal
from collections.abc import Sequence

from judge.model.program import MIB, Language, Limits
from judge.sandbox.folders.box import Box
from judge.sandbox.forkserver import wire
from judge.sandbox.forkserver.ceiling import MARGIN_BYTES
from judge.sandbox.interface import UNTOUCHED_MB
from judge.sandbox.linux.confinement import Confinement
from judge.sandbox.linux.gauge import ProcGauge
from judge.sandbox.posix.runner import PosixRunner, Restrictions, Rlimits
from judge.sandbox.watching.gauge import Gauge

_VMSTAT = "/proc/vmstat"


class LinuxRunner(PosixRunner):
    _DUMP_SIGNAL = signal.SIGABRT

    def __init__(
        self,
        language: Language,
        confinement: Confinement,
        *,
        warm: bool,
        preloads: tuple[str, ...],
        allow_processes: bool,
    ) -> None:
        super().__init__(language, warm=warm, preloads=preloads, allow_processes=allow_processes)
        self._confinement, filters = confinement, confinement.filters
        self._filter = filters.compiler if allow_processes else filters.child
        self._ruleset: int | None = None
        self._had_own_rules = False
        self._ruleset_descriptors = contextlib.ExitStack()

    @property
    def is_confined(self) -> bool:
        return bool(self._confinement.landlock_abi and self._confinement.filters.server)

    def close(self) -> None:
        super().close()
        self._ruleset_descriptors.close()

    def _server_setup(self) -> "wire.Setup":
        abi, server_filter = self._confinement.landlock_abi, self._confinement.filters.server
        return {
            **super()._server_setup(),
            "is_linux": True,
            "drops_privileges": bool(abi or server_filter),
            "seccomp_filter": server_filter,
        }

    def _restrictions(
        self, box: Box, pid: int, readable: tuple[str, ...], *, is_new_box: bool
    ) -> Restrictions:
        if self._language.reads_own_maps and not self._warm and self._confinement.landlock_abi:
            readable += (f"/proc/{pid}/maps",)
        if is_new_box or readable or self._had_own_rules:
            self._renew_ruleset(box, readable)
        self._had_own_rules = bool(readable)
        return Restrictions(self._filter, self._ruleset)

    def _renew_ruleset(self, box: Box, readable: Sequence[str]) -> None:
        held = self._ruleset_descriptors
        held.close()
        # A rule applies to an inode, and /proc gives a file a new inode unless it is kept open.
        for path in readable:
            with contextlib.suppress(FileNotFoundError):
                held.callback(os.close, os.open(path, os.O_PATH))
        self._ruleset = self._confinement.ruleset(
            self._language, box, is_compiler=self._allow_processes, also_readable=readable
        )
        if self._ruleset is not None:
            held.callback(os.close, self._ruleset)

    def _rlimits(self, limits: Limits, box: Box) -> Rlimits:
        memory_bytes = int(limits.memory_mb * MIB)
        # The judge does not poll a compiler's child processes, so only this limits their memory.
        spare_bytes = MARGIN_BYTES if self._allow_processes else UNTOUCHED_MB * MIB
        return [
            *super()._rlimits(limits, box),
            # Unlike the address-space limit, this leaves out what allocators merely reserve.
            (resource.RLIMIT_DATA, memory_bytes + spare_bytes),
            (resource.RLIMIT_RSS, memory_bytes),  # for `forkserver.ceiling`
        ]

    def _gauge(self, pid: int, box: Box) -> Gauge:
        may_have_children = self._allow_processes or not self._filter
        return ProcGauge(pid, box.scratch.path, may_have_children=may_have_children)

    def _count_oom_kills(self) -> int:
        try:
            with open(_VMSTAT, "rb") as file:
                rows = (row for row in file if row.startswith(b"oom_kill "))
                return next((int(row.split()[1]) for row in rows), 0)
        except OSError:
            return 0
