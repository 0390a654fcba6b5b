"""Detect the operating system, and choose the file operations that suit it."""

import os
import sys

IS_LINUX = sys.platform == "linux" and os.path.isdir("/proc/self")
"""True on Linux with /proc. Without it, as in a bare chroot, Linux is treated as plain POSIX."""

if sys.platform == "win32":
    from judge.sandbox.system import windows_files as files
else:
    from judge.sandbox.system import posix_files as files

if sys.platform == "linux" and IS_LINUX:
    from judge.sandbox.system.memfd import create_nameless, seal
else:
    create_nameless = files.create_nameless

    def seal(descriptor: int) -> None:
        """Do nothing: only Linux can forbid changes through a descriptor that is already open."""


__all__ = ["IS_LINUX", "create_nameless", "files", "seal"]
