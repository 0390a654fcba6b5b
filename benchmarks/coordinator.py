"""The CPU time of `judge grade`'s own process, which bounds how many cores it can feed."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks import programs
from benchmarks.bench import Bench, Row
from benchmarks.classes import float_cases, grade, write_class


def measure(bench: Bench) -> Iterator[Row]:
    def own_ms(name: str, source: str, students: int, cases: Path) -> float:
        folder = write_class(bench, name, [source] * students)
        costs = (grade(bench, folder, cases, students) for _ in range(min(bench.rounds, 3)))
        return 1000 * statistics.median(cost.own_cpu_seconds for cost in costs)

    hundred = own_ms("many", programs.PLAIN, 300, bench.cases("hundred", 100))
    ten = own_ms("many", programs.PLAIN, 300, bench.cases("ten", 10))
    yield Row("300 x 100: for each case, all included", hundred / 30_000, "ms", at_most=0.1)
    yield Row("for each further case", each := (hundred - ten) / 27_000, "ms", at_most=0.1)
    yield Row("for each student, with start-up and pages", ten / 300 - 10 * each, "ms")
    for numbers in (100, 100_000):
        source = programs.FLOATS.replace("100_000", str(numbers))
        cases = float_cases(bench, f"floats{numbers}", 5, numbers)
        yield Row(f"60 x 5, printing {numbers:,} floats", own_ms("floats", source, 60, cases), "ms")
