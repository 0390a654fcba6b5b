"""Measure how often `judge explain` points at the faulty line of real wrong programs.

python -m benchmarks.faulty_lines condefects CONDEFECTS/Code CASES.json
python -m benchmarks.faulty_lines refactory REFACTORY/data --seed 1

The folders are from appmlk/ConDefects and githubhuyang/refactory. CASES.json has, for each task,
`cases` (index: [input, answer]) and `programs` (id: the indexes of its cases).
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from tabulate import tabulate

_TOLERANT = "compare: tokens\nfloat_tolerance: 0.000001\n"
_DRIVER = "\n\nprint(eval(input()))\n"
_REFACTORY_SAMPLE = 100


class Bug(Struct, frozen=True):
    name: str
    source: str
    cases: Sequence[tuple[str, str]]
    line: int | None = None
    """The faulty line, if the data set's authors have labelled it."""


class Explained(Struct, frozen=True):
    bug: Bug
    document: dict[str, Any]
    seconds: float
    is_fix_right: bool

    @property
    def lines(self) -> list[int]:
        return [suspect["line"] for suspect in self.document["suspects"]]


def condefects(code: Path, cases: Path) -> Iterator[Bug]:
    for task, data in json.loads(cases.read_text()).items():
        for name, indexes in data["programs"].items():
            folder = code / task / "Python" / name
            source = (folder / "faultyVersion.py").read_text()
            line = int((folder / "faultLocation.txt").read_text())
            yield Bug(f"{task}/{name}", source, [data["cases"][str(i)] for i in indexes], line)


def refactory(data: Path, seed: int) -> Iterator[Bug]:
    wrong = sorted(data.glob("question_*/code/wrong/*.py"))
    for path in random.Random(seed).sample(wrong, _REFACTORY_SAMPLE):
        shared, inputs = path.parents[1] / "global.py", sorted(path.parents[2].glob("ans/input_*"))
        head = shared.read_text() + "\n" if shared.exists() else ""
        answers = (file.with_name(file.name.replace("input", "output")) for file in inputs)
        cases = [(a.read_text(), b.read_text()) for a, b in zip(inputs, answers, strict=True)]
        yield Bug(path.stem, head + path.read_text() + _DRIVER, cases)


def write_problem(bug: Bug, folder: Path) -> None:
    (folder / "p/data").mkdir(parents=True)
    (folder / "p/problem.yaml").write_text(_TOLERANT)
    for number, (text, answer) in enumerate(bug.cases):
        (folder / f"p/data/{number}.in").write_text(text)
        (folder / f"p/data/{number}.ans").write_text(answer)
    (folder / "main.py").write_text(bug.source)


def explained(bug: Bug) -> Explained:
    """Run `judge explain`. Its fix counts only if it then gets AC from `judge run --cold`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_problem(bug, folder)

        def judge(*words: str) -> dict[str, Any]:
            command = [sys.executable, "-m", "judge", *words, "main.py", "./p", "--json"]
            done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
            return json.loads(done.stdout or '{"verdict": "error", "suspects": [], "fix": null}')

        began = time.monotonic()
        document = judge("explain", "--show-fix")
        seconds = time.monotonic() - began
        is_fix_right = False
        if fix := document["fix"]:
            *above, rest = bug.source.split("\n", fix["line"] - 1)
            fixed = rest.replace(fix["before"], fix["after"], 1)
            (folder / "main.py").write_text("\n".join([*above, fixed]))
            is_fix_right = judge("run", "--cold")["verdict"] == "AC"
        return Explained(bug, document, seconds, is_fix_right)


def figures(found: Sequence[Explained]) -> Iterator[tuple[str, str]]:
    def share(count: int, total: int) -> str:
        return f"{count} of {total} ({count / (total or 1):.0%})"

    yield (
        "accepted as they are",
        share(sum(o.document["verdict"] == "AC" for o in found), len(found)),
    )
    yield "repaired", share(sum(one.is_fix_right for one in found), len(found))
    fixes = [one for one in found if one.document["fix"]]
    yield "fixes that fail", share(sum(not one.is_fix_right for one in fixes), len(fixes))
    confident = [one for one in found if one.document.get("confident")]
    leads = [one for one in found if one.lines and one not in confident]
    for name, some in (("all", found), ("confident", confident), ("weak", leads)):
        yield name, share(len(some), len(found))
        if found[0].bug.line:
            yield (
                f"{name}: line first",
                share(sum(o.bug.line in o.lines[:1] for o in some), len(some)),
            )
            yield f"{name}: in three", share(sum(o.bug.line in o.lines for o in some), len(some))
    seconds = [one.seconds for one in found]
    yield "seconds: median, most", f"{statistics.median(seconds):.1f}, {max(seconds):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["condefects", "refactory"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    bugs = (
        condefects(*given.paths)
        if given.kind == "condefects"
        else refactory(*given.paths, given.seed)
    )
    found = []
    for bug in bugs:
        one = explained(bug)
        found.append(one)
        print(
            bug.name,
            bug.line,
            one.lines,
            f"{one.seconds:.1f} s",
            json.dumps(one.document["fix"]),
            file=sys.stderr,
        )
    print(tabulate(figures(found)))


if __name__ == "__main__":
    main()
