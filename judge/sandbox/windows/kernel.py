"""Bind the calls of kernel32 that neither Python nor psutil offers. See Microsoft's reference."""

import contextlib
import ctypes
from ctypes import c_int, c_int64, c_size_t, c_uint64
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, LPWSTR, UINT
from typing import Any

MAX_PROCESSES = 64
TICKS_PER_SECOND = 10_000_000

LIMIT_JOB_TIME = 0x4
LIMIT_ACTIVE_PROCESS = 0x8
LIMIT_JOB_MEMORY = 0x200
LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400
LIMIT_KILL_ON_JOB_CLOSE = 0x2000

PROCESS_TERMINATE = 0x1
PROCESS_VM_READ = 0x10
PROCESS_SET_QUOTA = 0x100
PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
SYNCHRONIZE = 0x100000

CREATE_SUSPENDED = 0x4


class Accounting(ctypes.Structure):
    """Windows calls this structure JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

    CLASS = 1
    _fields_ = (
        ("user_ticks", c_int64),
        ("kernel_ticks", c_int64),
        ("_this_period", c_int64 * 2),
        ("_page_faults_and_process_counts", DWORD * 4),
    )


class ProcessIds(ctypes.Structure):
    """Windows calls this structure JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    CLASS = 3
    _fields_ = (("_assigned", DWORD), ("count", DWORD), ("ids", c_size_t * (2 * MAX_PROCESSES)))


class BasicLimits(ctypes.Structure):
    """Windows calls this structure JOBOBJECT_BASIC_LIMIT_INFORMATION."""

    _fields_ = (
        ("_process_user_ticks", c_int64),
        ("job_user_ticks", c_int64),
        ("flags", DWORD),
        ("_working_set_sizes", c_size_t * 2),
        ("active_processes", DWORD),
        ("_affinity", c_size_t),
        ("_priority_and_scheduling_classes", DWORD * 2),
    )


class ExtendedLimits(ctypes.Structure):
    """Windows calls this structure JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    CLASS = 9
    _fields_ = (
        ("basic", BasicLimits),
        ("_io_counters", c_uint64 * 6),
        ("_process_memory_bytes", c_size_t),
        ("job_memory_bytes", c_size_t),
        ("_peaks", c_size_t * 2),
    )


class MemoryCounters(ctypes.Structure):
    """Windows calls this structure PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("_size_and_page_faults", DWORD * 2),
        ("peak_working_set_bytes", c_size_t),
        ("_others", c_size_t * 7),
    )


_CALLS = (
    ("CreateJobObjectW", HANDLE, (LPVOID, LPCWSTR)),
    ("SetInformationJobObject", BOOL, (HANDLE, c_int, LPVOID, DWORD)),
    ("QueryInformationJobObject", BOOL, (HANDLE, c_int, LPVOID, DWORD, LPVOID)),
    ("AssignProcessToJobObject", BOOL, (HANDLE, HANDLE)),
    ("TerminateJobObject", BOOL, (HANDLE, UINT)),
    ("OpenProcess", HANDLE, (DWORD, BOOL, DWORD)),
    ("K32GetProcessMemoryInfo", BOOL, (HANDLE, LPVOID, DWORD)),
    ("QueryFullProcessImageNameW", BOOL, (HANDLE, DWORD, LPWSTR, LPVOID)),
    ("CreateEventW", HANDLE, (LPVOID, BOOL, BOOL, LPCWSTR)),
    ("SetEvent", BOOL, (HANDLE,)),
    ("GetShortPathNameW", DWORD, (LPCWSTR, LPWSTR, DWORD)),
    ("CloseHandle", BOOL, (HANDLE,)),
)


def load() -> ctypes.WinDLL:
    """Return kernel32. Each call that is bound here raises OSError if it fails."""
    library = ctypes.WinDLL("kernel32", use_last_error=True)
    for name, result, arguments in _CALLS:
        call = getattr(library, name)
        call.restype, call.argtypes, call.errcheck = result, arguments, _checked
    library.WaitForSingleObject.argtypes = (HANDLE, DWORD)
    return library


def short_path(calls: ctypes.WinDLL, path: str) -> str:
    """Return an ASCII form of the path, such as C:\\Users\\5F20~1, if the disk has one."""
    buffer = ctypes.create_unicode_buffer(calls.GetShortPathNameW(path, None, 0))
    calls.GetShortPathNameW(path, buffer, len(buffer))
    return buffer.value


def image_path(calls: ctypes.WinDLL, process: int) -> str:
    """Return the path of the process's executable, or an empty text if it is not known."""
    buffer = ctypes.create_unicode_buffer(1024)
    with contextlib.suppress(OSError):
        calls.QueryFullProcessImageNameW(process, 0, buffer, ctypes.byref(DWORD(len(buffer))))
    return buffer.value


def _checked(result: Any, *_: object) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
