"""1,000 runs of a solution that needs half its time limit, while every core has other work."""

import contextlib
import json
import os
import statistics
import subprocess
from collections.abc import Iterator

from benchmarks.bench import Bench, Row

_RUNS = 1000
_WORK = "total = 0\nfor n in range(600_000):\n    total += n * n % 7\nprint('ok')\n"
_OTHER_WORK = "import time\nend = time.time() + 1800\nwhile time.time() < end: pass"


def measure(bench: Bench) -> Iterator[Row]:
    (bench.work / "half.py").write_text(_WORK)
    for group, count in (("sample", 21), ("secret", _RUNS)):
        (folder := bench.work / "stable" / group).mkdir(parents=True)
        for number in range(count):
            (folder / f"{number}.in").write_text("")
            (folder / f"{number}.ans").write_text("ok")

    def cases(flags: str) -> list[dict]:
        command = f"{bench.judge} run half.py stable --json --all {flags}"
        return json.loads(bench.run(command, allowed=(0, 1)))["cases"]

    limit = 2 * statistics.median(case["cpu_seconds"] for case in cases("--sample -j 1"))
    with contextlib.ExitStack() as stack:
        for _ in range(os.cpu_count() or 1):
            load = stack.enter_context(subprocess.Popen([bench.python, "-c", _OTHER_WORK]))
            stack.callback(load.kill)
        loaded = cases(f"--case secret --time-limit {limit}")
    yield Row("time limit: twice the idle median", limit, "s")
    yield Row("slowest run / limit", max(case["cpu_seconds"] for case in loaded) / limit)
    yield Row(
        "accepted under load", sum(case["verdict"] == "AC" for case in loaded), at_least=_RUNS
    )
