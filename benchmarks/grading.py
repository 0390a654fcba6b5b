"""`judge grade` on 300 and on 3,000 different submissions, with 100 cases each."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import FOO, Bench, Row
from benchmarks.classes import write_class


def make_class(bench: Bench, size: int) -> Path:
    return write_class(bench, f"class{size}", [FOO.read_text()] * size)


def measure(bench: Bench) -> Iterator[Row]:
    cases = bench.cases("hundred", 100)

    def command(size: int) -> str:
        return f"{bench.judge} grade {make_class(bench, size)} {cases} --out graded{size} -j 2"

    def loop_seconds() -> list[float]:
        return [300 * bench.seconds(bench.bare_loop(FOO, cases)) for _ in range(4)]

    loops = loop_seconds()
    first = bench.seconds(command(300))
    loop = statistics.median(loops + loop_seconds())
    yield Row("300 students: bare loop, from 8 students", loop, "s")
    yield Row("300 students: judge grade", first, "s")
    yield Row("judge grade / bare loop", first / loop, at_most=0.12)
    again = bench.medians({"again": command(300)})["again"]
    yield Row("unchanged rerun", again, "s", at_most=max(round(first / 10, 1), 2))
    yield Row(
        "coordinator's memory", bench.peak_mb(command(300) + " --rejudge"), "MiB", at_most=300
    )
    if bench.with_long_runs:
        yield Row("3,000 students / 300", bench.seconds(command(3000)) / first, at_most=11)
        yield Row("coordinator's memory, 3,000 rerun", bench.peak_mb(command(3000)), "MiB")
