"""A Job Object: the processes of one run, which end together and with the judge.

A run is often several: a compiler's, or those of a `java.exe` that only starts the real one.
"""

import contextlib
import ctypes
import sys
import time
from typing import Self, TypeVar

import psutil

from judge.model.program import MIB, Limits
from judge.sandbox.interface import UNTOUCHED_MB
from judge.sandbox.watching.gauge import Demand, Usage
from judge.sandbox.windows import kernel
from judge.sandbox.windows.wine import ThreadTimes, is_wine

_THREAD_COUNT_SECONDS = 0.1  # counting them lists every thread of the machine
_EXIT_MILLISECONDS = 2000
_CONSOLE_HOST = "\\conhost.exe"  # in the job too, but the system's
_TO_WATCH = kernel.PROCESS_QUERY_LIMITED_INFORMATION | kernel.PROCESS_VM_READ | kernel.SYNCHRONIZE

_Record = TypeVar("_Record", kernel.Accounting, kernel.ProcessIds)


class Job:
    def __init__(self, calls: ctypes.WinDLL) -> None:
        self._calls = calls
        self._handle = calls.CreateJobObjectW(None, None)
        self._handles: dict[int, int] = {}
        """Of each process that was seen. While one is open, no other process can get its id."""
        self._programs: dict[int, psutil.Process] = {}
        self._wine_times = ThreadTimes() if is_wine() else None
        self._threads, self._next_count = 0, time.monotonic() + _THREAD_COUNT_SECONDS

    def limit(self, limits: Limits) -> None:
        """Well above the real limits: these hold between polls, and while the judge is stopped."""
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
        """Take a process that was made suspended, so has started no other, and let it go."""
        rights = _TO_WATCH | kernel.PROCESS_SET_QUOTA | kernel.PROCESS_TERMINATE
        self._handles[pid] = self._calls.OpenProcess(rights, False, pid)
        self._calls.AssignProcessToJobObject(self._handle, self._handles[pid])
        try:
            self._programs[pid] = psutil.Process(pid)
            self._programs[pid].resume()
        except psutil.Error as error:
            raise OSError(f"the program was kept from starting: {error}") from None

    def read(self) -> Usage:
        """Memory is the largest peak of any one process. It can be read after their end, too."""
        live = self._live_programs()
        if time.monotonic() > self._next_count:
            with contextlib.suppress(psutil.Error):
                self._threads = max((process.num_threads() for process in live), default=0)
            self._next_count = time.monotonic() + _THREAD_COUNT_SECONDS
        peak_bytes = max(self._peak_bytes(self._handles[pid]) for pid in self._programs)
        return Usage(self._cpu_seconds(live), peak_bytes, self._threads)

    def demand(self) -> Demand | None:
        return None

    def end(self) -> None:
        """Returns once they are gone, as until then their files cannot be removed."""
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
