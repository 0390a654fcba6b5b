import json

import pytest

from tests.support import command, needs_sandbox, tool

ECHO = "print(input())"
CURRENT = "problem_format_version: 2025-09\n"
BOTH_STREAMS = "import sys\nprint('ok', ' ' * 600_000)\nprint(' ' * 600_000, file=sys.stderr)"


def test_current_format_limits_stdout_and_stderr_together(course, package):
    package(CURRENT + "limits: {output: 1}")
    case = course.case(BOTH_STREAMS, time_limit=5)
    assert case.verdict == "OLE"
    assert case.message == "wrote more than 1 MiB to stdout and stderr together"


@pytest.mark.parametrize("settings", ["format: icpc", "format: judge"])
def test_other_formats_limit_each_stream(course, package, settings):
    package(settings + "\nlimits: {output: 1}")
    assert course.case(BOTH_STREAMS).verdict == "AC"


@pytest.mark.parametrize(
    ("settings", "seconds"), [("", 20), ("limits: {compilation_time: 90}", 90)]
)
def test_compilation_time_outlasts_other_limits_being_set(course, package, settings, seconds):
    package(settings)
    assert course.judge(ECHO, memory_limit=99).problem.limits.compile_seconds == seconds


@pytest.mark.parametrize(("mebibytes", "verdict"), [(50, "JE"), (500, "AC")])
def test_validator_has_validation_memory(course, package, mebibytes, verdict):
    files = {"output_validator/v.py": "held = b'x' * (100 << 20)\nexit(42)"}
    package(CURRENT + f"limits: {{validation_memory: {mebibytes}}}", files=files)
    assert course.case(ECHO).verdict == verdict


def spins(seconds, then):
    """It takes its time only on the second case, which may come after a failure."""
    loop = f"while n == '2' and time.process_time() < {seconds}: pass"
    return f"import time\nn = input()\n{loop}\n{then}"


@pytest.fixture
def unlimited(course, package):
    def make(settings, files):
        files = {"submissions/accepted/a.py": ECHO, **files}
        package(settings, {"secret/1": "1", "secret/2": "2"}, files)
        (course.root / "p/.timelimit").unlink()

    return make


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "folder", "rules", "counts"),
    [
        ("2025-09", "wrong_answer", "", True),
        ("2025-09", "run_time_error", "", True),
        ("2025-09", "rejected", "", False),
        ("2025-09", "wrong_answer", "wrong_answer: {use_for_time_limit: false}", False),
        ("2025-09", "wrong_answer", "wrong_answer: {permitted: [AC, WA, TLE]}", False),
        ("2025-09", "rejected", "'*/{a,b}.py': {use_for_time_limit: lower}", True),
        ("2025-09", "rejected", "b.py: {use_for_time_limit: lower}", False),
        ("legacy", "wrong_answer", "", False),
    ],
)
def test_derived_limit_leaves_room_for_all_that_must_not_time_out(
    course, unlimited, version, folder, rules, counts
):
    ending = "1 / 0" if folder == "run_time_error" else "print(0)"
    unlimited(
        f"problem_format_version: {version}\nlimits: {{time_multiplier: 10, time_resolution: 3}}",
        {f"submissions/{folder}/b.py": spins(0.31, ending), "submissions/submissions.yaml": rules},
    )
    assert course.judge(ECHO).problem.limits.cpu_seconds == (6 if counts else 3)


@pytest.mark.slow
@pytest.mark.parametrize(("margin", "code"), [(1.1, 0), (9, 1)])
def test_verify_wants_slow_submissions_well_past_a_derived_limit(course, unlimited, margin, code):
    limits = f"limits: {{time_resolution: 0.5, time_multipliers: {{time_limit_to_tle: {margin}}}}}"
    unlimited(CURRENT + limits, {"submissions/time_limit_exceeded/b.py": spins(0.9, "print(n)")})
    done = command(course, "verify", "./p")
    assert (done.returncode, "no limit suits" in done.stdout) == (code, bool(code))


@pytest.mark.parametrize(
    ("source", "verdict", "is_derived"),
    [
        (ECHO, "AC", False),
        ("print(0)", "WA", False),
        (spins(0.3, "print(n)"), "AC", True),
        (spins(9, "print(n)"), "TLE", True),
    ],
)
@pytest.mark.slow
def test_run_times_the_jury_only_when_the_verdict_depends_on_it(
    course, unlimited, source, verdict, is_derived
):
    limits = CURRENT + "limits: {time_resolution: 0.15}"
    unlimited(limits, {"submissions/accepted/b.py": spins(0.25, "print(n)")})
    run = "run", str(course.write("mine.py", source)), "./p"
    first = command(course, *run)
    assert f"\n{verdict} (" in first.stdout
    assert ("is derived" in first.stderr, "(at least 0.15 s" in first.stdout) == (
        is_derived,
        not is_derived,
    )
    document = json.loads(command(course, *run, "--json").stdout)
    assert document["verdict"] == verdict and document["limits"]["time_limit"] >= 0.6
    assert "is derived" in command(course, *run).stderr


NEEDS_A_MINUTE = """\
#!/bin/sh
[ "$(ulimit -t)" -gt 60 ] || case "$*" in *slow*) exit 1 ;; esac
exec {} "$@"
"""


@needs_sandbox
def test_long_compilation_time_also_holds_during_discovery(course):
    compiler = course.write("tools/cc", NEEDS_A_MINUTE.format(tool("gcc")))
    compiler.chmod(0o755)
    compile_line = f"{compiler} -o program {{sources}}"
    c = {"extensions": [".c"], "compile": compile_line, "run": "{dir}/program"}
    course.write("judge.yaml", json.dumps({"languages": {"c": c}}))
    course.write("p/data/secret/1.in", "")
    course.write("p/data/secret/1.ans", "ok")
    course.write("class/ann/slow.c", "void say(void);\nint main(void) { say(); }")
    course.write("class/ann/say.c", '#include <stdio.h>\nvoid say(void) { puts("ok"); }')
    for seconds, code in ((20, 1), (60, 0)):
        limits = f"{{time_limit: 2, compilation_time: {seconds}}}"
        course.write("p/problem.yaml", f"format: icpc\nlimits: {limits}")
        assert command(course, "run", "class/ann", "./p").returncode == code
    course.write("class/bob/empty.c", "int main(void) {}")
    assert "1 AC" in command(course, "grade", "class", "./p", "--out", "out").stdout


def test_limit_that_is_not_derived_yet_is_shown_as_the_least_possible(course, package):
    package("uuid: x", files={"submissions/accepted/a.py": "print(input())"})
    (course.root / "p/.timelimit").unlink()
    assert "Limits: at least 1 s," in command(course, "show", "p").stdout
    assert "&#8805; 1" in command(course, "show", "p", "--html").stdout
