"""How often right but untidy work gets a low final grade, and how often it needs a person."""

import csv
import random
import secrets
from collections import Counter
from collections.abc import Iterator

from benchmarks.bench import Bench, Row
from tests.classroom import untidy
from tests.classroom.classes import zipped

_STUDENTS_A_SITE = 40
_LANGUAGES = ("py", "py", "py", "c", "cpp", "java")


def measure(bench: Bench) -> Iterator[Row]:
    seed = secrets.randbelow(10**9)
    rng, totals = random.Random(seed), Counter[str]()
    for name, texts in untidy.CASES.items():
        (bench.work / "add" / name).parent.mkdir(parents=True, exist_ok=True)
        for extension, text in zip(("in", "ans"), texts, strict=True):
            (bench.work / f"add/{name}.{extension}").write_text(text)
    for layout in untidy.LAYOUTS:
        students = {4000 + n: untidy.hand_in(rng, _LANGUAGES) for n in range(_STUDENTS_A_SITE)}
        (bench.work / f"{layout}.zip").write_bytes(zipped(untidy.download(layout, students)))
        bench.run(f"{bench.judge} grade {layout}.zip add --out {layout}")
        with (bench.work / layout / "grades.csv").open(encoding="utf-8") as file:
            totals.update(row["total"] for row in csv.DictReader(file))
    count = _STUDENTS_A_SITE * len(untidy.LAYOUTS)
    yield Row(f"hand-ins, drawn with the seed {seed}", totals.total(), at_least=count)
    yield Row("low and final", totals.total() - totals["100"] - totals[""], at_most=0)
    yield Row("full marks with no person", 100 * totals["100"] / count, "%", at_least=80)
