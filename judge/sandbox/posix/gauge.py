"""What a live process is using, from psutil."""

from msgspec import Struct


class Usage(Struct, frozen=True):
    cpu_seconds: float = 0.0
    memory_bytes: int = 0
    threads: int = 0
    unlinked_bytes: int = 0
    """Scratch files that have no name any more but still take up room."""


class Gauge:
    def __init__(self, pid: int) -> None:
        self._pid = pid

    def read(self) -> Usage:
        import psutil

        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                times = process.cpu_times()
                return Usage(
                    times.user + times.system, process.memory_info().rss, process.num_threads()
                )
        except psutil.Error:  # it has just ended
            return Usage()

    def waited_longer_than(self, seconds: float) -> bool:
        """No portable figure for waiting exists: a process that wants a core now stands for it."""
        return is_running(self._pid)


def is_running(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() == psutil.STATUS_RUNNING
    except psutil.Error:
        return False
