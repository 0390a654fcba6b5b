"""`judge grade` on a scheduler and two one-thread workers, against the same two cores locally."""

import contextlib
import json
import resource
import statistics
import subprocess
import time
from collections.abc import Iterator

from benchmarks.bench import ENVIRONMENT, ROOT, Bench, Row
from benchmarks.grading import make_class

_RESULTS = 300 * 100


def measure(bench: Bench) -> Iterator[Row]:
    programs = bench.install("cluster", f"{ROOT}[dask]")
    source, cases = make_class(bench, 300), bench.cases("hundred", 100)
    local = f"{programs}/judge grade {source} {cases} --out clustered --rejudge -j 2"
    address_file = bench.work / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def start(*arguments: str) -> None:
            shared = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            command = [programs / "dask", *arguments, *shared, "--scheduler-file", address_file]
            process = subprocess.Popen(command, env=dict(ENVIRONMENT), stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)

        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        time.sleep(8)
        remote = f"{local} --scheduler {json.loads(address_file.read_text())['address']}"
        rounds = []
        for _ in range(min(bench.rounds, 3)):
            alone = bench.seconds(local)
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            together = bench.seconds(remote)
            rounds.append(
                (alone, together, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
            )
    alone, together, own_cpu = map(statistics.median, zip(*rounds, strict=True))
    yield Row("300 students: local", alone, "s")
    yield Row("300 students: cluster", together, "s")
    yield Row("cluster / local", together / alone, at_most=1.3)
    yield Row("coordinator's CPU for each result, all included", 1000 * own_cpu / _RESULTS, "ms")
    yield Row("coordinator's CPU for each job of 100 results", 1000 * own_cpu / 300, "ms")
