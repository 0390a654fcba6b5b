"""Linux's files that exist only in memory; see memfd_create(2)."""

import ctypes
import fcntl
import functools
import os
from collections.abc import Callable

# A Python that was built against an old C library, as conda's is, has no `os.memfd_create` and
# none of these names. The numbers are those of linux/memfd.h and linux/fcntl.h.
_CLOEXEC_AND_SEALABLE = 0x1 | 0x2
_F_ADD_SEALS = 1033
_NO_SHRINK_GROW_OR_WRITE = 0x2 | 0x4 | 0x8


def create_nameless() -> int:
    """Return the descriptor of a new, empty file in memory."""
    descriptor = _memfd_create()(b"judge", _CLOEXEC_AND_SEALABLE)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def seal(descriptor: int) -> None:
    """Forbid any further change to the file, through any descriptor."""
    fcntl.fcntl(descriptor, _F_ADD_SEALS, _NO_SHRINK_GROW_OR_WRITE)


@functools.cache
def _memfd_create() -> Callable[[bytes, int], int]:
    return ctypes.CDLL(None, use_errno=True).memfd_create
