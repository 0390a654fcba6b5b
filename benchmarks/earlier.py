"""`judge run` and `judge grade` on plain Python, against the checkout that `--against` names."""

import shlex
from collections.abc import Iterator

from benchmarks import programs
from benchmarks.bench import FOO, ROOT, Bench, Row
from benchmarks.classes import write_class

_WRONG = ROOT / "submissions/lightsout/wrong_answer/misses_last_guess.py"
_RUNS_PER_ROUND = 5


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.against:
        raise SystemExit("Name another checkout of judge with --against.")
    earlier = bench.install("earlier", str(bench.against.resolve())) / "judge"
    few, hundred = bench.cases("few", 200), bench.cases("hundred", 100)
    students = write_class(bench, "plain", [programs.PLAIN] * 100)
    runs = {
        "run, one case": f"run {FOO} {bench.cases('one', 1)}",
        "run, lightsout": f"run {FOO} lightsout",
        "run, 200 cases, -j 1": f"run {FOO} {few} -j 1",
        "run, 200 cases, -j 2": f"run {FOO} {few} -j 2",
        "run, lightsout, a wrong answer": f"run {_WRONG} lightsout || test $? = 1",
    }
    for name, arguments in runs.items():
        commands = {str(one): _in_shell(f"{one} {arguments}") for one in (bench.judge, earlier)}
        yield _ratio(name, bench.medians(commands, _RUNS_PER_ROUND * bench.rounds))
    grading = f"grade {students} {hundred} --out graded -j 2"
    commands = {
        str(one): _in_shell(f"rm -rf graded; {one} {grading}") for one in (bench.judge, earlier)
    }
    yield _ratio("grade, 100 x 100", bench.medians(commands))


def _in_shell(command: str) -> str:
    return shlex.join(["sh", "-c", command])


def _ratio(name: str, seconds: dict[str, float]) -> Row:
    now, before = seconds.values()
    return Row(f"{name}: {now:.3f} s / {before:.3f} s", now / before, at_most=1.02)
