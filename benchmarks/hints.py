"""How many of real students' failing programs get a hint from `judge run`.

python -m benchmarks.hints REFACTORY/data C-PACK-IPAS --seed 2 --apart-from 1 --read 50

The folders are checkouts of githubhuyang/refactory and pmorvalho/C-Pack-IPAs.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from tabulate import tabulate

from judge.api import RunOptions, judge_solution
from judge.model.diagnosis import Hint
from judge.model.result import RunResult, Verdict
from judge.report.style import Style
from judge.report.terminal import failure_sections, join_sections

_DRIVER = b"\n\nprint(eval(input()))\n"
_OPTIONS = RunOptions(jobs=1, time_limit=0.5)


class Attempt(Struct, frozen=True):
    path: Path
    task: Path
    """The folder of its test data."""
    ending: bytes = b""
    """What makes a program of it."""


class Judged(Struct, frozen=True):
    attempt: Attempt
    result: RunResult

    @property
    def hint(self) -> Hint | None:
        first = self.result.compile_error or self.result.failure
        return first.hint if first else None

    @property
    def has_line(self) -> bool:
        first = self.result.compile_error or self.result.failure
        return bool(first and first.cause and first.cause.place)


def python_attempts(data: Path) -> Iterator[Attempt]:
    for question in sorted(data.glob("question_*")):
        shared = question / "code/global.py"
        ending = b"\n" + (shared.read_bytes() if shared.exists() else b"") + _DRIVER
        for path in sorted(question.glob("code/wrong/*.py")):
            yield Attempt(path, question / "ans", ending)


def c_attempts(root: Path, kind: str) -> Iterator[Attempt]:
    for path in sorted(root.glob(f"{kind}_incorrect_submissions/*/*/*/*/*.c")):
        if path.stem == path.parent.name:  # not a repaired copy
            yield Attempt(path, root / "tests" / path.parts[-4] / path.parts[-3])


def draw(attempts: list[Attempt], count: int, seed: int, others: Iterable[int]) -> list[Attempt]:
    seen = {a for other in others for a in random.Random(other).sample(attempts, count)}
    return random.Random(seed).sample([a for a in attempts if a not in seen], count)


def judge(attempt: Attempt, work: Path) -> Judged:
    problem = work / "-".join(attempt.task.parts[-2:])
    if not problem.exists():
        problem.mkdir()
        for given in attempt.task.glob("input_*.txt"):
            shutil.copy(given, problem / f"{given.stem}.in")
            answer = given.with_name(given.name.replace("input", "output"))
            shutil.copy(answer, problem / f"{given.stem}.ans")
        for file in (*attempt.task.glob("*.in"), *attempt.task.glob("*.out")):
            shutil.copy(file, problem)
    solution = work / f"solution{attempt.path.suffix}"
    solution.write_bytes(attempt.path.read_bytes() + attempt.ending)
    return Judged(attempt, judge_solution(solution, str(problem), _OPTIONS))


def coverage(judged: list[Judged]) -> str:
    rows = []
    for suffix, verdict in sorted({(j.attempt.path.suffix, j.result.verdict) for j in judged}):
        some = [j for j in judged if (j.attempt.path.suffix, j.result.verdict) == (suffix, verdict)]
        hinted, placed = sum(bool(j.hint) for j in some), sum(j.has_line for j in some)
        rows.append((suffix, verdict, len(some), hinted, f"{hinted / len(some):.0%}", placed))
    return tabulate(rows, ("language", "verdict", "programs", "hinted", "share", "with a line"))


def reading(judged: Judged) -> str:
    """A program and its report, to tell whether the hint is true."""
    lines = judged.attempt.path.read_text(errors="replace").splitlines()
    source = [f"{number:3} {line}" for number, line in enumerate(lines, 1) if line.strip()]
    heading = [f"=== {judged.attempt.path.name}: {judged.result.verdict}"]
    return join_sections([heading, source, *failure_sections(judged.result, Style())])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hints", description=__doc__)
    parser.add_argument("refactory", type=Path, help="its folder `data`")
    parser.add_argument("c_pack", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--apart-from", type=int, action="append", default=[], metavar="SEED")
    parser.add_argument("--count", type=int, default=200, help="programs from each of three sets")
    parser.add_argument("--read", type=int, default=0, metavar="N", help="print N hinted programs")
    parser.add_argument("--read-unhinted", type=int, default=0, metavar="N")
    options = parser.parse_args()
    sets = (
        python_attempts(options.refactory),
        c_attempts(options.c_pack, "semantically"),
        c_attempts(options.c_pack, "syntactically"),
    )
    with tempfile.TemporaryDirectory(prefix="judge-hints-") as work:
        judged = [
            judge(attempt, Path(work))
            for attempts in sets
            for attempt in draw(list(attempts), options.count, options.seed, options.apart_from)
        ]
    failing = [j for j in judged if j.result.verdict is not Verdict.AC]
    print(f"{len(failing)} of {len(judged)} programs fail here.\n\n{coverage(failing)}\n")
    labels = Counter(j.hint.label for j in failing if j.hint)
    print(tabulate(labels.most_common(), ("hint", "programs")))
    for count, is_hinted in ((options.read, True), (options.read_unhinted, False)):
        some = [j for j in failing if bool(j.hint) is is_hinted]
        for chosen in random.Random(options.seed).sample(some, min(count, len(some))):
            print(f"\n{reading(chosen)}")


if __name__ == "__main__":
    main()
