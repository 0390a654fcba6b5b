"""`judge grade -j 2` on classes of the programs that students write, from an empty cache."""

import csv
import shutil
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import programs
from benchmarks.bench import Bench, Cost, Row

_LOOPED_STUDENTS = 3


@dataclass(frozen=True)
class Class:
    name: str
    students: int
    cases: int
    source: str
    target: float
    extension: str = ".py"
    compile: str = ":"
    run: str = "{python} $s"


CLASSES = (
    Class("imports", 60, 20, programs.IMPORTING, 0.07),
    Class("numpy", 30, 20, programs.NUMPY, 0.05),
    Class("cpp", 30, 20, programs.CPP, 0.30, ".cpp", "g++ -O2 -std=gnu++20 -o a.out $s", "./a.out"),
    Class(
        "java", 12, 20, programs.JAVA, 0.55, ".java", "javac -d classes $s", "java -cp classes Main"
    ),
    Class("floats", 12, 5, programs.FLOATS, 1.0),
    Class("plain", 100, 100, programs.PLAIN, 0.06),
)


def measure(bench: Bench) -> Iterator[Row]:
    bench.install("judge", "numpy")
    for one in CLASSES:
        if not bench.only or one.name in bench.only:
            yield from _measure(bench, one)


def _measure(bench: Bench, one: Class) -> Iterator[Row]:
    folder = write_class(bench, one.name, [one.source] * one.students, one.extension)
    named = f"{one.name}-cases", one.cases
    cases = float_cases(bench, *named) if one.name == "floats" else bench.cases(*named)
    sample = " ".join(map(str, sorted(folder.iterdir())[:_LOOPED_STUDENTS]))
    loop = (
        f"for s in {sample}; do\n{one.compile}\nfor f in {cases}/*.in; do\n"
        f'{one.run.format(python=bench.python)} < "$f" > output\ndone\ndone'
    )
    bench.run("mkdir -p beside")
    if one.extension == ".py":
        (bench.work / "forked.py").write_text(programs.FORKING_LOOP)
        forked = f"OPENBLAS_NUM_THREADS=1 {bench.python} forked.py {folder}/*%s.py {cases}"
        floor, floor_students = f"{forked % '[02468]'} &\n{forked % '[13579]'}", one.students
    else:
        floor, floor_students = f"(cd beside\n{loop}) &\n{loop}", 2 * _LOOPED_STUDENTS
    loops, costs, floors = [bench.seconds(loop)], [], []
    for _ in range(bench.rounds):
        costs.append(grade(bench, folder, cases, one.students).seconds)
        loops.append(bench.seconds(loop))
        floors.append(bench.seconds(f"{floor}\nwait $!") * one.students / floor_students)
    whole_loop = statistics.median(loops) * one.students / _LOOPED_STUDENTS
    seconds = statistics.median(costs)
    name = f"{one.name}, {one.students} x {one.cases}"
    yield Row(f"{name}: bare loop", whole_loop, "s")
    yield Row(f"{name}: judge grade", seconds, "s")
    yield Row(f"{name}: judge grade / bare loop", seconds / whole_loop, at_most=one.target)
    yield Row(f"{name}: its best round / bare loop", min(costs) / whole_loop)
    yield Row(f"{name}: its worst round / bare loop", max(costs) / whole_loop)
    kind = "forking" if one.extension == ".py" else "bare"
    yield Row(f"{name}: two {kind} loops / bare loop", statistics.median(floors) / whole_loop)


def write_class(bench: Bench, name: str, sources: Sequence[str], extension: str = ".py") -> Path:
    shutil.rmtree(folder := bench.work / name, ignore_errors=True)
    folder.mkdir()
    for number, source in enumerate(sources):
        (folder / f"s{number}{extension}").write_text(source.replace("guess", f"guess{number}"))
    return folder


def grade(bench: Bench, folder: Path, cases: Path, full_marks: int) -> Cost:
    """From nothing. It is an error unless so many students get full marks."""
    bench.run("rm -rf graded cache")
    cache = f"XDG_CACHE_HOME={bench.work / 'cache'}"
    cost = bench.cost(f"env {cache} {bench.judge} grade {folder} {cases} --out graded -j 2")
    with (bench.work / "graded/grades.csv").open(encoding="utf-8-sig") as file:
        totals = [row["total"] for row in csv.DictReader(file)]
    if totals.count("100") != full_marks:
        raise SystemExit(f"{folder.name}: wrong totals: {totals}")
    return cost


def float_cases(bench: Bench, name: str, count: int, numbers: int = 100_000) -> Path:
    """The answers have more digits than the programs print, so no two numbers are spelt alike."""
    (folder := bench.work / name).mkdir()
    (folder / "problem.yaml").write_text("float_tolerance: 1.0e-6\n")
    for case in range(count):
        (folder / f"{case}.in").write_text(f"{case}\n")
        lines = (f"{(case + n) / 7:.12f}\n" for n in range(numbers))
        (folder / f"{case}.ans").write_text("".join(lines))
    return folder
