"""Build a Landlock ruleset. See landlock(7); the numbers are those of linux/landlock.h."""

import ctypes
import errno
import os
import stat
import struct
from collections.abc import Iterable

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_REG, MAKE_SYM = 1 << 7, 1 << 8, 1 << 12
REFER, TRUNCATE, IOCTL_DEV = 1 << 13, 1 << 14, 1 << 15
TRUNCATE_ABI = 3

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION = _PATH_BENEATH = 1
_FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV
_FIRST_RIGHTS = (1 << 13) - 1
_LATER_RIGHTS = ((2, REFER), (TRUNCATE_ABI, TRUNCATE), (5, IOCTL_DEV))
_TCP_ABI, _TCP_BIND_AND_CONNECT = 4, 0b11
_SCOPE_ABI, _SCOPE_SOCKETS_AND_SIGNALS = 6, 0b11


def abi_version() -> int:
    """Return the kernel's version of Landlock. Raise OSError, with the reason, if it has none."""
    version: int = _libc().syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), _ASK_VERSION)
    if version >= 0:
        return version
    if ctypes.get_errno() == errno.EOPNOTSUPP:
        raise OSError("the kernel has it switched off: add landlock to the lsm= boot option")
    raise OSError("it needs Linux 5.13 or later, and a container must allow its system calls")


def build_ruleset(abi: int, grants: Iterable[tuple[str, int]]) -> int:
    """Return the descriptor of a ruleset that denies all that version `abi` can deny.

    The exceptions are the `grants`, each of which is a path with its rights.
    """
    libc = _libc()
    handled = _FIRST_RIGHTS | sum(right for since, right in _LATER_RIGHTS if abi >= since)
    # An older kernel accepts a longer structure as long as the fields it does not know are zero.
    attributes = struct.pack(
        "=QQQ",
        handled,
        _TCP_BIND_AND_CONNECT if abi >= _TCP_ABI else 0,
        _SCOPE_SOCKETS_AND_SIGNALS if abi >= _SCOPE_ABI else 0,
    )
    size = ctypes.c_size_t(len(attributes))
    ruleset = _checked(libc.syscall(_CREATE_RULESET, attributes, size, 0))
    try:
        for path, rights in grants:
            try:
                target = os.open(path, os.O_PATH)
            except OSError:  # not on this system
                continue
            try:
                is_folder = stat.S_ISDIR(os.fstat(target).st_mode)
                allowed = rights & handled
                if not is_folder:
                    allowed &= _FILE_RIGHTS
                if allowed:
                    rule = struct.pack("=Qi", allowed, target)
                    _checked(libc.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0))
            finally:
                os.close(target)
    except BaseException:
        os.close(ruleset)
        raise
    return ruleset


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
