"""Have libseccomp compile the list of system calls that a run may make.

A call on no list gets ENOSYS, which makes the C library fall back from a newer call (`clone3`,
`openat2`) whose arguments a filter cannot read to an older one whose arguments it can.

Loading a filter costs the kernel about a millisecond for 200 instructions. So the server loads
the long list once and its children inherit it; each child adds only a very short one.
"""

import ctypes
import errno
import os
import struct
from collections.abc import Iterator

from msgspec import Struct

from judge.sandbox.forkserver.kernel import LANDLOCK_RESTRICT_SELF, OWN_PID
from judge.sandbox.streams import AnonymousFile

# Landlock decides which files these may touch.
_FILES = """read write readv writev pread64 pwrite64 preadv pwritev lseek close dup dup2 dup3
    creat stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 link linkat symlink symlinkat ftruncate fsync fdatasync flock umask
    fadvise64 execve"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync mincore membarrier"
_THREADS = """futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity
    sched_getparam sched_getscheduler getcpu exit exit_group wait4 waitid restart_syscall"""
_SIGNALS_AND_TIME = """rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
    rt_sigtimedwait sigaltstack pause alarm getitimer setitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times"""
_EVENTS = """pipe pipe2 poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait eventfd2 recvfrom getsockname getpeername getsockopt shutdown"""
_FACTS = """getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid
    getpgrp uname sysinfo getrandom getrusage getrlimit setrlimit getpriority"""
_SERVING = "vfork recvmsg setsid prctl kill tgkill landlock_restrict_self"
_ALLOWED = (_SERVING, _FILES, _MEMORY, _THREADS, _SIGNALS_AND_TIME, _EVENTS, _FACTS)
# These get EPERM, not ENOSYS, so that the error message is true. Calls that change a file's
# metadata are among them, because Landlock does not restrict those.
_REFUSED = """fork socket connect bind ptrace memfd_create shmget chmod fchmod fchmodat chown
    fchown fchownat utimensat setxattr"""

_NE, _LE, _EQ, _MASKED_EQ = 1, 3, 4, 7
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_REFUSE = _ERRNO | errno.EPERM
_CLONE_FILES, _CLONE_THREAD = 0x400, 0x10000
_AF_UNIX = _SOCK_STREAM = 1
_F_SETLKW, _F_DUPFD_CLOEXEC = 7, 1030  # the next number, F_SETOWN, could signal other processes
_TCGETS, _FIONREAD, _FIONBIO, _FIONCLEX, _FIOCLEX = 0x5401, 0x541B, 0x5421, 0x5450, 0x5451
_PR_SET_NAME, _PR_GET_SECCOMP = 15, 21
_UNKNOWN_CALL = -1

ArgumentTest = tuple[int, int, int, int]
"""libseccomp's `scmp_arg_cmp`: an argument's index, an operator, and the operator's two values."""
Rule = tuple[int, str, tuple[ArgumentTest, ...]]
"""A rule gives an action, the system call that it is for, and the tests that must all hold."""


class Filters(Struct, frozen=True):
    """Compiled BPF programs. OWN_PID stands in them for the id of the process that loads one."""

    server: bytes = b""
    child: bytes = b""
    compiler: bytes = b""
    """The filter for a child that may start processes."""


def build_filters(*, guard_truncation: bool) -> Filters:
    """Compile the filters. Raise OSError, with the reason, if this machine cannot use them."""
    if os.uname().machine not in ("x86_64", "aarch64") or struct.calcsize("P") != 8:
        raise OSError("the filter is written for x86-64 and arm64")
    if ctypes.CDLL(None).prctl(_PR_GET_SECCOMP, 0, 0, 0, 0) < 0:
        raise OSError("the kernel was built without it")
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise OSError("install the system package libseccomp2 or libseccomp") from None
    library.seccomp_init.restype = ctypes.c_void_p
    return Filters(
        _compile(library, _ERRNO | errno.ENOSYS, _server_rules(guard_truncation)),
        _compile(library, _ALLOW, _child_rules(allow_processes=False)),
        _compile(library, _ALLOW, _child_rules(allow_processes=True)),
    )


def _compile(library: ctypes.CDLL, default: int, rules: Iterator[Rule]) -> bytes:
    # libseccomp adds the check that kills a call made through another architecture's table.
    context = ctypes.c_void_p(library.seccomp_init(default))
    try:
        for action, name, tests in rules:
            number = library.seccomp_syscall_resolve_name(name.encode())
            if name == "landlock_restrict_self":  # newer than many an installed libseccomp
                number = LANDLOCK_RESTRICT_SELF
            if number == _UNKNOWN_CALL:
                continue
            packed = b"".join(struct.pack("=IIQQ", *test) for test in tests)
            _check(library.seccomp_rule_add_array(context, action, number, len(tests), packed))
        with AnonymousFile() as file:
            _check(library.seccomp_export_bpf(context, file.descriptor))
            return file.read()
    finally:
        library.seccomp_release(context)


def _child_rules(*, allow_processes: bool) -> Iterator[Rule]:
    """Yield the rules that refuse a child the calls that only the server needs."""
    if allow_processes:
        yield _REFUSE, "setsid", ()  # keep its processes in the group that is killed at the end
    else:
        yield _REFUSE, "clone", ((0, _MASKED_EQ, _CLONE_THREAD, 0),)
        yield _REFUSE, "vfork", ()
    yield _REFUSE, "prctl", ((0, _NE, _PR_SET_NAME, 0),)
    for name in ("kill", "tgkill"):
        yield _REFUSE, name, ((0, _NE, OWN_PID, 0),)


def _server_rules(guard_truncation: bool) -> Iterator[Rule]:
    for name in " ".join(_ALLOWED).split():
        yield _ALLOW, name, ()
    for name in _REFUSED.split():
        yield _REFUSE, name, ()
    # A thread with a descriptor table of its own could hold files that the judge does not see.
    thread = _CLONE_THREAD | _CLONE_FILES
    yield _ALLOW, "clone", ((0, _MASKED_EQ, thread, thread),)
    yield _ALLOW, "clone", ((0, _MASKED_EQ, _CLONE_THREAD, 0),)
    yield _ALLOW, "prlimit64", ((0, _EQ, 0, 0),)
    yield _REFUSE, "prlimit64", ((0, _NE, 0, 0),)
    # A datagram socket, even one of a pair, could send to any named socket.
    yield _ALLOW, "socketpair", ((0, _EQ, _AF_UNIX, 0), (1, _MASKED_EQ, 0xF, _SOCK_STREAM))
    yield _ALLOW, "sendto", ((4, _EQ, 0, 0),)
    yield _ALLOW, "fcntl", ((1, _LE, _F_SETLKW, 0),)
    yield _ALLOW, "fcntl", ((1, _EQ, _F_DUPFD_CLOEXEC, 0),)
    for request in (_TCGETS, _FIONREAD, _FIONBIO, _FIONCLEX, _FIOCLEX):
        yield _ALLOW, "ioctl", ((1, _EQ, request, 0),)
    for name, flags in (("open", 1), ("openat", 2)):
        if not guard_truncation:
            yield _ALLOW, name, ()
            continue
        # Early Landlock lets O_TRUNC through on a file that is opened for reading only.
        yield _ALLOW, name, ((flags, _MASKED_EQ, os.O_TRUNC, 0),)
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield _ALLOW, name, ((flags, _MASKED_EQ, os.O_ACCMODE, mode),)
    truncation = _REFUSE if guard_truncation else _ALLOW
    yield truncation, "truncate", ()


def _check(result: int) -> None:
    if result < 0:
        raise OSError(f"libseccomp: {os.strerror(-result)}")
