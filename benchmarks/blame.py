"""How often `judge grade` asks a person about real students' programs, and why.

python -m benchmarks.blame REFACTORY/data C-PACK-IPAS --seed 1

The folders are checkouts of githubhuyang/refactory and pmorvalho/C-Pack-IPAs.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from tabulate import tabulate

from benchmarks.exercises import write_problem
from benchmarks.hints import Attempt, c_attempts, python_attempts

_OUTCOMES = ("full marks", "less, and final", "a person decides")


class Graded(Struct, frozen=True):
    attempt: Attempt
    outcome: str
    notes: list[str]


def right_c_attempts(root: Path) -> Iterator[Attempt]:
    for path in sorted(root.glob("correct_submissions/*/*/*/*.c")):
        yield Attempt(path, root / "tests" / path.parts[-3] / path.parts[-2])


def grade(attempts: Sequence[Attempt], work: Path) -> Iterator[Graded]:
    """They are all for one task, and are graded as one class."""
    task = attempts[0].task
    if task.name == "ans":
        write_problem(task.parent, work / "task")
    else:
        shutil.copytree(task, work / "task")
    (work / "task/problem.yaml").write_text("limits: {time_limit: 0.5}\n")
    for number, attempt in enumerate(attempts):
        (folder := work / "class" / f"s{number}").mkdir(parents=True)
        shutil.copy(attempt.path, folder / f"task{attempt.path.suffix}")
    command = [sys.executable, "-m", "judge", "grade", "class", "./task", "--out", "out"]
    subprocess.run(command, cwd=work, stdout=subprocess.DEVNULL, check=True)
    results = json.loads((work / "out/results.json").read_text())
    full, less, undecided = _OUTCOMES
    for student in results["students"]:
        outcome = {None: undecided, results["max_total"]: full}.get(student["total"], less)
        yield Graded(attempts[int(student["student"][1:])], outcome, student["notes"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.blame", description=__doc__)
    parser.add_argument("refactory", type=Path, help="its folder `data`")
    parser.add_argument("c_pack", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=150, help="programs from each set")
    options = parser.parse_args()
    sets = {
        "Python, wrong": python_attempts(options.refactory),
        "C, wrong": c_attempts(options.c_pack, "semantically"),
        "C, refused by the course's compiler": c_attempts(options.c_pack, "syntactically"),
        "C, right": right_c_attempts(options.c_pack),
    }
    labels, by_task = {}, defaultdict(list)
    for label, attempts in sets.items():
        for attempt in random.Random(options.seed).sample(list(attempts), options.count):
            labels[attempt] = label
            by_task[attempt.task].append(attempt)
    counts = Counter[tuple[str, str]]()
    for attempts in by_task.values():
        with tempfile.TemporaryDirectory(prefix="judge-blame-") as work:
            for one in grade(attempts, Path(work)):
                label = labels[one.attempt]
                counts[label, one.outcome] += 1
                if one.outcome == _OUTCOMES[2] or (label, one.outcome) == (
                    "C, right",
                    _OUTCOMES[1],
                ):
                    print(
                        f"{label}: {one.attempt.path.name}: {one.outcome} {one.notes}", flush=True
                    )
    rows = [(label, *(counts[label, outcome] for outcome in _OUTCOMES)) for label in sets]
    print(tabulate(rows, ("labelled", *_OUTCOMES)))


if __name__ == "__main__":
    main()
