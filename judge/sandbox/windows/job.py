"""Limit and measure a run with a Windows Job Object, whose processes all end with the judge.

A run often has several processes: a compiler's, or a `java.exe` that only starts the real one.
"""

import contextlib
import ctypes
import sys
import time
from collections.abc import Iterable
from typing import Self, TypeVar

import psutil

from judge.model.program import MIB, Limits
from judge.sandbox.interface import UNTOUCHED_MB
from judge.sandbox.watching.gauge import CoreDemand, Usage
from judge.sandbox.windows import kernel

_THREAD_COUNT_SECONDS = 0.1  # counting them lists every thread of the machine
_EXIT_MILLISECONDS = 2000
_CONSOLE_HOST = "\\conhost.exe"  # it runs in the Job Object, but is not part of the program
_TO_WATCH = kernel.PROCESS_QUERY_LIMITED_INFORMATION | kernel.PROCESS_VM_READ | kernel.SYNCHRONIZE

_Record = TypeVar("_Record", kernel.Accounting, kernel.ProcessIds)


class JobObject:
    def __init__(self, calls: ctypes.WinDLL) -> None:
        self._calls = calls
        self._handle = calls.CreateJobObjectW(None, None)
        self._handles: dict[int, int] = {}
        """The handle of each process seen so far. While it is open, Windows cannot reuse the id."""
        self._programs: dict[int, psutil.Process] = {}
        self._wine_times = ThreadTimes() if _is_wine() else None
        self._threads, self._next_count = 0, time.monotonic() + _THREAD_COUNT_SECONDS

    def limit(self, limits: Limits) -> None:
        """Set limits that Windows enforces between polls, and while the judge is suspended.

        They are only a safety net: normally the judge stops the run first.
        """
        wanted = kernel.ExtendedLimits()
        wanted.basic.flags = (
            kernel.LIMIT_JOB_TIME
            | kernel.LIMIT_ACTIVE_PROCESS
            | kernel.LIMIT_JOB_MEMORY
            | kernel.LIMIT_DIE_ON_UNHANDLED_EXCEPTION  # or a crash waits in a dialog box
            | kernel.LIMIT_KILL_ON_JOB_CLOSE
        )
        wanted.basic.job_user_ticks = int((limits.stop_cpu_seconds + 1) * kernel.TICKS_PER_SECOND)
        wanted.basic.active_processes = kernel.MAX_PROCESSES
        wanted.job_memory_bytes = min(int((limits.memory_mb + UNTOUCHED_MB) * MIB), sys.maxsize)
        self._calls.SetInformationJobObject(
            self._handle, wanted.CLASS, ctypes.byref(wanted), ctypes.sizeof(wanted)
        )

    def adopt(self, pid: int) -> None:
        """Add a process to the job, and resume it.

        The process was created suspended, so it cannot have started another yet.
        """
        rights = _TO_WATCH | kernel.PROCESS_SET_QUOTA | kernel.PROCESS_TERMINATE
        self._handles[pid] = self._calls.OpenProcess(rights, False, pid)
        self._calls.AssignProcessToJobObject(self._handle, self._handles[pid])
        try:
            self._programs[pid] = psutil.Process(pid)
            self._programs[pid].resume()
        except psutil.Error as error:
            raise OSError(f"the program was kept from starting: {error}") from None

    def read(self) -> Usage:
        """Measure the job, even after its end. Its memory is the largest peak of any process."""
        live = self._live_programs()
        if time.monotonic() > self._next_count:
            with contextlib.suppress(psutil.Error):
                self._threads = max((process.num_threads() for process in live), default=0)
            self._next_count = time.monotonic() + _THREAD_COUNT_SECONDS
        peak_bytes = max(self._peak_bytes(self._handles[pid]) for pid in self._programs)
        return Usage(self._cpu_seconds(live), peak_bytes, self._threads)

    def demand(self) -> CoreDemand | None:
        return None

    def end(self) -> None:
        """Kill the processes and wait for them. Until they end, their files cannot be removed."""
        self._live_programs()
        self._calls.TerminateJobObject(self._handle, 1)
        for handle in self._handles.values():
            self._calls.WaitForSingleObject(handle, _EXIT_MILLISECONDS)

    def _live_programs(self) -> list[psutil.Process]:
        listed = self._query(kernel.ProcessIds())
        live = listed.ids[: listed.count]
        for pid in live - self._handles.keys():
            with contextlib.suppress(OSError, psutil.Error):  # it has just ended
                self._handles[pid] = self._calls.OpenProcess(_TO_WATCH, False, pid)
                path = kernel.image_path(self._calls, self._handles[pid])
                if not path.lower().endswith(_CONSOLE_HOST):
                    self._programs[pid] = psutil.Process(pid)
        return [self._programs[pid] for pid in live if pid in self._programs]

    def _cpu_seconds(self, live: list[psutil.Process]) -> float:
        if self._wine_times:
            return self._wine_times.total_seconds(live)
        totals = self._query(kernel.Accounting())
        return float(totals.user_ticks + totals.kernel_ticks) / kernel.TICKS_PER_SECOND

    def _peak_bytes(self, handle: int) -> int:
        counters = kernel.MemoryCounters()
        with contextlib.suppress(OSError):
            size = ctypes.sizeof(counters)
            self._calls.K32GetProcessMemoryInfo(handle, ctypes.byref(counters), size)
        return int(counters.peak_working_set_bytes)

    def _query(self, record: _Record) -> _Record:
        self._calls.QueryInformationJobObject(
            self._handle, record.CLASS, ctypes.byref(record), ctypes.sizeof(record), None
        )
        return record

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.end()
        finally:
            for handle in (*self._handles.values(), self._handle):
                self._calls.CloseHandle(handle)


def _is_wine() -> bool:
    return hasattr(ctypes.windll.ntdll, "wine_get_version")


class ThreadTimes:
    """This class adds up CPU time under Wine, which reports none for a job or another process."""

    def __init__(self) -> None:
        self._seconds: dict[int, float] = {}

    def total_seconds(self, live: Iterable[psutil.Process]) -> float:
        """Return the sum of the last CPU time that was seen for each thread."""
        for process in live:
            with contextlib.suppress(OSError, psutil.Error):
                for thread in process.threads():
                    seconds = thread.user_time + thread.system_time
                    self._seconds[thread.id] = max(seconds, self._seconds.get(thread.id, 0))
        return sum(self._seconds.values())
