"""Ask the Linux kernel to apply the Landlock and seccomp rules that the judge has built."""

from __future__ import annotations

import ctypes
import os
import sys

OWN_PID = 0x7FFFF1D5
"""In a seccomp filter, this stands for the id of the process that loads it. No id is so high."""

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
LANDLOCK_RESTRICT_SELF = 446
_SIGKILL = 9
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Kernel:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._prctl, self._syscall = self._libc.prctl, self._libc.syscall
        self._prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)
        self._syscall.argtypes = (ctypes.c_long,) * 3
        self._filter = _FilterProgram()
        self._filter_address = ctypes.addressof(self._filter)
        self._placeholder = OWN_PID.to_bytes(4, sys.byteorder)

    def drop_privileges(self) -> None:
        """Give up all privileges. Root keeps only the right to read any folder.

        Root needs that right to find its interpreter. The server calls this once.
        """
        _check(self._prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs")
        header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
        sets = (ctypes.c_uint32 * 6)()  # effective, permitted, inheritable; low then high words
        _check(self._libc.capget(header, sets), "capget")
        kept = sets[0] & _CAP_DAC_READ_SEARCH
        _check(self._libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)), "capset")

    def die_with_parent(self) -> None:
        self._prctl(_PR_SET_PDEATHSIG, _SIGKILL, 0, 0, 0)

    def restrict_files(self, ruleset: int) -> None:
        _check(self._syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0), "Landlock")

    def restrict_calls(self, bpf: bytes) -> None:
        self._filter.instructions = bpf.replace(
            self._placeholder, os.getpid().to_bytes(4, sys.byteorder)
        )
        self._filter.length = len(bpf) // 8
        _check(
            self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, self._filter_address, 0, 0),
            "seccomp",
        )


def _check(result: int, what: str) -> None:
    if result < 0:
        raise OSError(f"{what}: {os.strerror(ctypes.get_errno())}")
