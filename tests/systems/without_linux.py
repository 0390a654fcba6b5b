"""Run a command on Linux with what only Linux has taken away, as a stand-in for macOS.

    python tests/systems/without_linux.py pytest tests/systems

It has no /proc and so no /dev/fd, the calls below do not exist, and the stack is capped. Only
psutil, which has its own way on each system, is told where /proc has gone.
"""

import ctypes
import errno
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ABSENT = """memfd_create landlock_create_ruleset landlock_add_rule landlock_restrict_self seccomp
    prctl capget capset renameat2 fallocate pidfd_open"""
ALLOW, FAIL = 0x7FFF0000, 0x00050000 | errno.ENOSYS
INSIDE = "--inside"


def remove_calls():
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(ALLOW))
    for name in ABSENT.split():
        number = library.seccomp_syscall_resolve_name(name.encode())
        assert library.seccomp_rule_add(rules, FAIL, number, 0) == 0
    assert library.seccomp_load(rules) == 0


def enter(folder, command):
    (moved := folder / "proc").mkdir()
    subprocess.run(["mount", "--rbind", "/proc", moved], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "none", "/proc"], check=True)
    setting = f"import psutil\npsutil.PROCFS_PATH = {str(moved)!r}\n"
    (folder / "sitecustomize.py").write_text(setting)
    resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 64 << 20))
    remove_calls()
    os.execvpe(command[0], command, {**os.environ, "PYTHONPATH": str(folder)})


if __name__ == "__main__":
    if sys.argv[1] == INSIDE:
        enter(Path(sys.argv[2]), sys.argv[3:])
    with tempfile.TemporaryDirectory() as folder:
        private = ["unshare", "--map-root-user", "--mount"]
        sys.exit(
            subprocess.call([*private, sys.executable, __file__, INSIDE, folder, *sys.argv[1:]])
        )
