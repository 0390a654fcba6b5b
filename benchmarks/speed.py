"""`judge run` against a bare shell loop, online-judge-tools and BAPCtools."""

import json
import resource
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import FOO, Bench, Row
from benchmarks.programs import FORKING_LOOP

_FLOOR = "import os\nfor _ in range(200):\n    os.fork() or os._exit(0)\n    os.wait()\n"
_CPU_BOUND = "total = 0\nfor n in range(3_000_000):\n    total += n * n % 7\nprint('ok')\n"
_ICPC_SETTINGS = """\
problem_format_version: 2025-09
uuid: 00000000-0000-4000-8000-000000000000
name: {en: Peer}
limits: {time_limit: 2}
"""


def measure(bench: Bench) -> Iterator[Row]:
    yield from _many_cases(bench)
    yield from _start_up(bench)
    yield from _growth(bench)
    yield from _cpu_time(bench)


def _many_cases(bench: Bench) -> Iterator[Row]:
    folder = bench.cases("few", 200)
    (bench.work / "floor.py").write_text(_FLOOR)
    (bench.work / "forked.py").write_text(FORKING_LOOP)
    peers = _peers(bench, folder) if bench.with_peers else {}
    commands = {
        "bare loop": bench.bare_loop(FOO, folder),
        "fork and wait only": f"{bench.python} floor.py",
        "fork, run and wait": f"{bench.python} forked.py {FOO} {folder}",
        "judge, one case": f"{bench.judge} run {FOO} {folder} --case 00000",
        "judge -j 1": f"{bench.judge} run {FOO} {folder} -j 1",
        "judge -j 2": f"{bench.judge} run {FOO} {folder} -j 2",
        **peers,
    }
    if not json.loads(bench.run(commands["judge -j 1"] + " --json"))["sandboxed"]:
        raise SystemExit(
            "The targets are for the sandbox, which is missing here: see judge doctor."
        )
    times = bench.medians(commands)
    for name, seconds in times.items():
        yield Row(f"200 cases: {name}", seconds, "s")
    for name in ("fork and wait only", "fork, run and wait", "judge, one case"):
        yield Row(f"{name} / bare loop", times[name] / times["bare loop"])
    for name, most in (("judge -j 1", 0.13), ("judge -j 2", 0.10)):
        yield Row(f"{name} / bare loop", times[name] / times["bare loop"], at_most=most)
    if peers:
        fastest = min(times[name] for name in peers)
        yield Row("fastest peer / judge -j 2", fastest / times["judge -j 2"], at_least=5)


def _peers(bench: Bench, folder: Path) -> dict[str, str]:
    programs = bench.install(
        "peers", "online-judge-tools==11.5.1", "bapctools==2026.10.0", "setuptools"
    )
    package = bench.work / "contest/peer"
    shutil.copytree(folder, package / "data/secret")
    (package / "problem.yaml").write_text(_ICPC_SETTINGS)
    (package / "submissions/accepted").mkdir(parents=True)
    (package / "statement").mkdir()
    (package / "statement/problem.en.tex").write_text("\\problemname{Peer}\n")
    shutil.copy(FOO, package / "submissions/accepted")
    # The same interpreter for everyone: BAPCtools would choose PyPy or the system's Python.
    (package.parent / "languages.yaml").write_text(
        "python3: {name: Python, priority: 9999, files: '*.py', "
        f"run: '{bench.python} {{mainfile}}'}}\n"
    )
    return {
        "online-judge-tools, 2 jobs": f"{programs}/oj test -c '{bench.python} {FOO}' -j 2 -t 2 "
        f"-d {_with_out_files(folder)}",
        "BAPCtools, 2 jobs": f"cd {package}\n{programs}/bt run --no-generate --no-bar --jobs 2",
    }


def _with_out_files(folder: Path) -> Path:
    copy = Path(shutil.copytree(folder, folder.with_name("oj")))
    for answer in copy.glob("*.ans"):
        answer.rename(answer.with_suffix(".out"))
    return copy


def _start_up(bench: Bench) -> Iterator[Row]:
    commands = {
        "python -c pass": f"{bench.python} -c pass",
        "judge run --sample": f"{bench.judge} run {FOO} lightsout --sample",
    }
    times = bench.medians(commands, 5 * bench.rounds)
    for name, seconds in times.items():
        yield Row(name, 1000 * seconds, "ms")
    yield Row(
        "--sample / python -c pass",
        times["judge run --sample"] / times["python -c pass"],
        at_most=12,
    )


def _growth(bench: Bench) -> Iterator[Row]:
    folders = {"200": bench.cases("few", 200), "2000": bench.cases("many", 2000)}
    commands = {name: f"{bench.judge} run {FOO} {folder} -j 2" for name, folder in folders.items()}
    times = bench.medians(commands)
    yield Row("2,000 cases / 200 cases", times["2000"] / times["200"], at_most=10)
    for name, command in commands.items():
        yield Row(f"the judge's memory, {name} cases", bench.peak_mb(command), "MiB")


def _cpu_time(bench: Bench) -> Iterator[Row]:
    (bench.work / "busy").mkdir()
    for name, text in (("busy.py", _CPU_BOUND), ("busy/1.in", ""), ("busy/1.ans", "ok")):
        (bench.work / name).write_text(text)

    def plain(arguments: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        bench.run(f"{bench.python} {arguments}")
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    ratios = []
    for _ in range(8 * bench.rounds):
        result = json.loads(bench.run(f"{bench.judge} run busy.py busy --json --time-limit 9"))
        ratios.append(result["cases"][0]["cpu_seconds"] / (plain("busy.py") - plain("-c pass")))
    yield Row(
        "reported CPU time: off plain python by", abs(statistics.median(ratios) - 1) * 100, "%", 5
    )
