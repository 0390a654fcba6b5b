"""Which system this is, and its way with files."""

import os
import sys

IS_LINUX = sys.platform == "linux" and os.path.isdir("/proc/self")
"""Without /proc, as in a bare chroot, Linux is one more POSIX system."""

if sys.platform == "win32":
    from judge.sandbox.windows import files
else:
    from judge.sandbox.posix import files

if sys.platform == "linux" and IS_LINUX:
    from judge.sandbox.linux.memfd import create_nameless, seal
else:
    create_nameless = files.create_nameless

    def seal(descriptor: int) -> None:
        """Only Linux can forbid changes through a descriptor that is already open."""


__all__ = ["IS_LINUX", "create_nameless", "files", "seal"]
