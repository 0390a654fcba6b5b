"""`judge generate` against a shell loop, and `judge stress` on every bundled failing submission."""

import time
from collections.abc import Iterator

from benchmarks.bench import ROOT, Bench, Row


def measure(bench: Bench) -> Iterator[Row]:
    loop = (
        "mkdir -p loop\nfor n in $(seq 1000); do\n"
        f"{bench.python} {ROOT}/problems/lightsout/generator.py $n > loop/$n.in\n"
        f"{bench.python} {ROOT}/reference/lightsout/elimination.py < loop/$n.in > loop/$n.ans\ndone"
    )
    ours = f"rm -rf fresh\n{bench.judge} generate lightsout --count 1000 --seed 1 --out fresh"
    times = bench.medians({"shell loop": loop, "judge generate": ours}, min(bench.rounds, 3))
    for name, seconds in times.items():
        yield Row(f"1,000 cases: {name}", seconds, "s")
    yield Row("generate / shell loop", times["judge generate"] / times["shell loop"], at_most=0.5)
    slowest: dict[str, float] = {}
    for path in sorted(ROOT.glob("submissions/*/*_*/*")):
        start = time.perf_counter()
        bench.run(f"{bench.judge} stress {path} {path.parents[1].name} --seed 1", allowed=(1,))
        kind = "wrong answer" if path.parent.name == "wrong_answer" else "other failure"
        slowest[kind] = max(slowest.get(kind, 0), time.perf_counter() - start)
    for kind, seconds in slowest.items():
        yield Row(f"stress, slowest {kind}", seconds, "s", at_most=10)
