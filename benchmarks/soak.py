"""20,000 cases, of which some leave files behind, in search of leaks."""

import statistics
from collections.abc import Iterator

import psutil

from benchmarks.bench import FOO, Bench, Row

_LITTER = "if board[0] < 4:\n    open('litter', 'w').close()\n"


def measure(bench: Bench) -> Iterator[Row]:
    folder = bench.cases("soak", 20_000)
    (bench.work / "litter.py").write_text(FOO.read_text() + _LITTER)
    (temp := bench.work / "soak-temp").mkdir()
    most_processes = 0

    def descriptors(process: psutil.Process) -> int:
        nonlocal most_processes
        most_processes = max(most_processes, len(process.children(recursive=True)))
        return sum(member.num_fds() for member in (process, *process.children()))

    seen = bench.watch(f"env TMPDIR={temp} {bench.judge} run litter.py {folder} -j 2", descriptors)
    fifth = len(seen) // 5
    growth = statistics.median(seen[-2 * fifth : -fifth]) - statistics.median(
        seen[fifth : 2 * fifth]
    )
    commands = (process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"]))
    yield Row("most descriptors open", max(seen))
    yield Row("descriptors gained between early and late", growth, at_most=3)  # one case's spools
    yield Row("most processes at once", most_processes)
    yield Row("processes left", sum(str(temp) in " ".join(words) for words in commands), at_most=0)
    yield Row("folders left", len(list(temp.iterdir())), at_most=0)
