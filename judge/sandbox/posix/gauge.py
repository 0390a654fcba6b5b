"""What a live process is using, from psutil."""

from judge.sandbox.watching.gauge import Demand, Usage


class PsutilGauge:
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

    def demand(self) -> Demand | None:
        return None
