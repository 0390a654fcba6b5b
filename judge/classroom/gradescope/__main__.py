"""Grade one submission on Gradescope: judge ROOT/submission, and write ROOT/results/results.json.

The script `run_autograder` starts this in ROOT/source, where the exported zip is unpacked.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from judge.classroom.choice.exercise import exercises_of
from judge.classroom.gradebook.leniency import Leniencies, lenient_work
from judge.classroom.gradebook.records import Work
from judge.classroom.gradebook.store import open_store
from judge.classroom.gradescope.export import PLAN_FILE, Plan
from judge.classroom.intake.archive import list_source
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.judging.marking import Marker, OwnedHandIn
from judge.classroom.judging.whole_class import ClassToJudge, GradeOptions, judge_class
from judge.classroom.output.feedback import explanation, group_feedback, obstacles_met, shown_tests
from judge.engine.opening import confine, open_problem, toolchains_of
from judge.errors import JudgeError, UsageError
from judge.formats.settings import leniency_by_obstacle
from judge.formats.workspace import Workspace
from judge.model.problem import Problem
from judge.model.result import Verdict
from judge.report.as_json import points
from judge.report.terminal import verdict_name
from judge.sandbox import Sandbox
from judge.text import visible


def grade_submission(root: Path) -> dict[str, Any]:
    """Return the content of `results.json`."""
    workspace = Workspace.current()
    plan = msgspec.json.decode(Path(PLAN_FILE).read_bytes(), type=Plan)
    problems = [open_problem(workspace.problems / name, workspace) for name in plan.problems]
    sandbox = confine(workspace, problems)
    if sandbox.gaps and not plan.no_sandbox:
        raise JudgeError(
            f"submissions cannot be confined here: {sandbox.shortfall}. They could read the "
            "answers. To accept that, export again with --no-sandbox."
        )
    settings = workspace.settings.grading
    # No person is asked about obstacles, because a student can hand in again. Unless an obstacle is
    # accepted, the program keeps the score of its first run.
    stated = leniency_by_obstacle(settings.leniency)
    accepted: Leniencies = {kind: one for kind, one in stated.items() if one == "accept"}
    judged = _judge(root, workspace, problems, sandbox)
    # An obstacle met on a secret case could reveal that case's data. So the samples are judged
    # separately, and only their obstacles are shown at once.
    with_samples = [_only_samples(problem) for problem in problems]
    is_needed = any(work.second_runs for work in judged.values())
    on_samples = _judge(root, workspace, with_samples, sandbox) if is_needed else {}
    tests: list[dict[str, Any]] = []
    total = 0.0
    for problem in problems:
        name, weight = problem.name, settings.weights.get(problem.name, 1.0)
        work = lenient_work(judged[name], accepted)
        total += weight * _final_score(name, work)
        if work.result:
            tests += _tests(work, lenient_work(on_samples.get(name, Work()), accepted), weight)
        else:
            advice = f"No file was judged. Hand in one named {name}.py."
            tests.append(_test(name, 0, weight * problem.max_score, advice, False))
    notes = (f"{name}: {text}" for name, work in judged.items() for text in work.notes)
    output = "\n".join(map(visible, notes))
    return {"score": points(total), "output": output, "output_format": "text", "tests": tests}


def _final_score(problem: str, work: Work) -> float:
    """Return the work's score, or raise `JudgeError` if a person has to decide it."""
    if work.flags or work.judged_score is None:
        flags = "; ".join(flag.sentence for flag in work.flags)
        why = work.error or f"a person must grade this: {flags}"
        raise JudgeError(f"{problem}: {why}")
    return work.judged_score


def _judge(
    root: Path, workspace: Workspace, problems: Sequence[Problem], sandbox: Sandbox
) -> dict[str, Work]:
    """Judge the submission as a class of one student, and return its work on each problem."""
    toolchains = toolchains_of(workspace)
    clues = Clues.of([problem.name for problem in problems], workspace, toolchains)
    marker = Marker(clues, toolchains, exercises_of(problems, toolchains))
    with ExitStack() as stack:
        task = OwnedHandIn(HandIn("", items=list_source(root / "submission", stack)), "", {})
        store = stack.enter_context(open_store(stack.enter_context(sandbox.temporary_folder())))
        alone = ClassToJudge([task], problems, marker)
        (marked,) = judge_class(
            alone, store, sandbox, GradeOptions(), lambda *_: None, print
        ).marked
    return marked.work


def _only_samples(problem: Problem) -> Problem:
    """Return the problem with only its sample groups, if it has any."""
    samples = tuple(replace(group, points=1) for group in problem.groups if group.is_sample)
    return replace(problem, groups=samples) if samples else problem


def _tests(work: Work, on_samples: Work, weight: float) -> Iterator[dict[str, Any]]:
    """Yield a Gradescope test for each group. Secret groups stay hidden until grades are out."""
    result = work.result
    assert result
    name, explained = result.problem.name, explanation(result, show_secret=False)
    has_samples = any(group.is_sample for group in result.problem.groups)
    public = obstacles_met(on_samples) if has_samples else []
    if result.compile_error:
        yield _test(f"{name}: compiling", 0, 0, "\n\n".join((explained, *public)), False)
    for one in result.groups:
        group = group_feedback(one, work.source)
        if group.is_sample and explained and one.failure == result.failure:
            message = explained
        else:
            sentences = (f"{verdict_name(group.verdict)}.", group.crash, group.hint)
            message = " ".join(filter(None, sentences))
        paragraphs = [message.strip()]
        paragraphs += public if group.is_sample else obstacles_met(work)
        if one.hint:
            paragraphs.append(f"Hint for {visible(group.name)}: {visible(one.hint)}")
        test = _test(
            f"{name}: {group.name}",
            weight * group.score,
            weight * group.points,
            "\n\n".join(paragraphs),
            group.verdict is Verdict.AC,
        )
        yield test if group.is_sample else test | {"visibility": "after_published"}
    for case, why in shown_tests(result):  # their points are in those of their groups
        yield _test(f"{name}: {visible(case.name)}", 0, 0, why, case.verdict is Verdict.AC)


def _test(name: str, score: float, max_score: float, output: str, passed: bool) -> dict[str, Any]:
    return {
        "name": name,
        "score": points(score),
        "max_score": points(max_score),
        "status": "passed" if passed else "failed",
        "output": output.strip(),
        "output_format": "text",
        "visibility": "visible",
    }


def main(root: Path) -> int:
    try:
        results = grade_submission(root)
    except (JudgeError, UsageError) as error:
        # With no results file Gradescope reports that the autograder failed, rather than a zero.
        print(f"error: {visible(str(error))}", file=sys.stderr)
        return 3
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(results, indent=1))
    return 0


sys.exit(main(Path(sys.argv[1])))
