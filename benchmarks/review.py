"""`judge review` on a messy class of 1,000, used as fast as its pages answer."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.bench import ENVIRONMENT, Bench, Row
from tests.classroom.classes import messy_canvas_class
from tests.reviewing import Page, reviewing

STUDENTS, ROUNDS = 1000, 40
PAGES = ("", "students", "students?q=WA&sort=name", "mistakes", "comments", "history", "return")


def measure(bench: Bench) -> Iterator[Row]:
    for name, content in zip(("class.zip", "book.csv"), messy_canvas_class(STUDENTS), strict=True):
        (bench.work / name).write_bytes(content)
    bench.run(f"{bench.judge} grade class.zip lightsout --roster book.csv --out hw3")
    times: dict[str, list[float]] = defaultdict(list)

    def timed(what: str, call: Callable[..., Any], *arguments: object, **typed: str) -> Any:
        start = time.perf_counter()
        answer = call(*arguments, **typed)
        times[what].append(1000 * (time.perf_counter() - start))
        return answer

    with reviewing([str(bench.judge)], "hw3", cwd=bench.work, env=dict(ENVIRONMENT)) as review:

        def page(path: str, what: str = "") -> Page:
            status, content = timed(f"page: {what or path or 'queue'}", review.request, path)
            assert status == 200, content
            return Page(content.decode())

        for number in range(ROUNDS):
            for path in PAGES:
                page(path)
            student = page(f"student?sort=total&id={4030 + number}", "a student")
            typed = {"text": f"Comment {number}", "points": "-1", "line": "3"}
            timed("decision: comment", review.press, student, "Comment", **typed)
            student = page(f"student?sort=total&id={4030 + number}", "a student")
            timed("decision: score", review.press, student, "Set", score="50")
            typed = {"text": f"To all {number}", "points": "-1"}
            timed(
                "decision: comment to a cluster",
                review.press,
                page("mistakes"),
                "Comment",
                **typed,
            )
            timed("decision: undo", review.press, page("history"), "Undo", for_all="yes")
            if number % 8 == 7:
                doubted = page(f"student?id={4020 + 150 * (number // 8)}", "a student")
                timed("decision: choose a file", review.press, doubted, "Grade this one")
                page("", "the queue after that")
        timed("all files are up to date after", review.request, "download/feedback.zip")
    for what, values in times.items():
        limit = {"page": 200, "decision": 500}.get(what.partition(":")[0])
        yield Row(f"{what} (slowest: {max(values):.0f})", statistics.median(values), "ms", limit)
