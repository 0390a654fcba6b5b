"""Classes in which a fifth of the programs are too slow, against the time that those must take."""

from collections.abc import Iterator

from benchmarks import programs
from benchmarks.bench import Bench, Row
from benchmarks.classes import grade, write_class

_STUDENTS, _GROUPS, _CORES = 30, 2, 2
_NEAR_MISS = "import time\nguess = 1.2\nwhile time.process_time() < guess:\n    pass\n"
_HEAVY = "import time\nwhile time.process_time() < 0.1:\n    pass\n" + programs.PLAIN


def measure(bench: Bench) -> Iterator[Row]:
    for group in range(_GROUPS):
        cases = bench.cases(f"slow-cases/group{group}", 5).parent
    (cases / "problem.yaml").write_text("limits: {time_limit: 1}\n")
    slow, right = _STUDENTS // 5, _STUDENTS * 4 // 5
    # Each slow program fails the first case of each group. A near miss runs again, alone.
    for name, source, each_seconds in (
        ("loop forever", programs.FOREVER, 1.5 / _CORES),
        ("just miss the limit", _NEAR_MISS, 1.2 / _CORES + 1.2),
    ):
        folder = write_class(bench, "slow", [source, *[_HEAVY] * 4] * slow)
        seconds = grade(bench, folder, cases, right).seconds
        floor = _GROUPS * (slow * each_seconds + right * 5 * 0.1 / _CORES)
        yield Row(f"a fifth {name}", seconds, "s")
        yield Row(f"a fifth {name} / the programs' own time", seconds / floor)
