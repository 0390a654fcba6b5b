"""`judge verify`: run every check of a problem, and report all findings at once."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from judge.authoring.verify.data_checks import DataChecks
from judge.authoring.verify.findings import Advisory, ProblemFinding, Verification
from judge.authoring.verify.input_checks import InputChecks
from judge.authoring.verify.leftovers import leftovers
from judge.authoring.verify.mutants import MutantOptions, strength_of
from judge.authoring.verify.run_checks import RunChecks
from judge.engine.opening import open_session
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError, UsageError
from judge.formats.samples import FaultyRules, Samples
from judge.formats.workspace import Workspace
from judge.model.explanation import Strength
from judge.model.problem import Problem
from judge.text import counted

__all__ = ["ProblemFinding", "Verification", "verify"]

_NEED_CHECKER = ("answers", "checker", "references", "submissions", "time limit")


def verify(
    problem: Problem,
    workspace: Workspace,
    on_progress: OnProgress | None = None,
    mutants: MutantOptions | None = None,
) -> Verification:
    if problem.ignored_judges:  # no verdict could be trusted
        stops = (one.complaint for one in problem.ignored_judges)
        faults = dict.fromkeys((*stops, *problem.warnings))
        found = [ProblemFinding("data", message, True) for message in faults]
        found += (ProblemFinding("data", message, False) for message in problem.remarks)
        return Verification(problem.name, tuple(found))
    with open_session(problem, workspace, None, on_progress) as session:
        try:
            samples = Samples(session.format.sample_submissions(problem, workspace), [])
        except FaultyRules as error:
            samples = error.found
        broken = DataChecks(session).broken_checker()
        checked = _run_checks(session, samples, broken, workspace)
        if broken or not mutants:
            return checked
        try:
            strength = strength_of(
                session, samples.samples, mutants, on_progress or (lambda *_: None)
            )
        except JudgeError as error:
            return replace(
                checked, findings=(*checked.findings, ProblemFinding("mutants", str(error)))
            )
        return replace(
            checked, findings=(*checked.findings, *_mutant_faults(strength)), mutants=strength
        )


def _mutant_faults(strength: Strength) -> Iterator[ProblemFinding]:
    for name, path in strength.disputes:
        yield ProblemFinding(
            "mutants", f"{name} passes every case, but fails the new one in {path}"
        )
    yield from (ProblemFinding("mutants", message) for message in strength.errors)
    if 2 * strength.undecided > strength.mutants:
        yield ProblemFinding(
            "mutants", "most mutants were not decided in time. Give more --seconds."
        )
    if wrong := sum(bool(survivor.input) for survivor in strength.survivors):
        yield ProblemFinding("mutants", f"the cases miss {counted(wrong, 'wrong mutant')}")


def _run_checks(
    session: Session, samples: Samples, broken: str | None, workspace: Workspace
) -> Verification:
    """Run the checks. If `broken` says why the checker cannot run, skip those that need it."""
    submissions = samples.samples
    data, runs = DataChecks(session), RunChecks(session, submissions)
    inputs, home = InputChecks(session), workspace.home_of(session.problem.folder)
    findings: list[ProblemFinding] = []
    checks: list[tuple[str, Callable[[], Iterable[str]]]] = [
        ("inputs", inputs.inputs),
        ("bounds", inputs.bounds),
        ("answers", data.answers),
        ("duplicates", data.duplicates),
        ("data", data.data),
        ("data", lambda: leftovers(session, home.submissions / session.problem.name)),
        ("tests", data.skipped_tests),
        ("statement", data.statements),
        ("checker", data.checker),
        ("references", runs.references),
        ("submissions", lambda: samples.faults),
        ("submissions", runs.submissions),
        ("time limit", runs.time_limit),
    ]
    if broken:
        checks = [(name, check) for name, check in checks if name not in _NEED_CHECKER]
        checks.append(("checker", lambda: [f"{broken.rstrip('.')}. So nothing was judged"]))
    for name, check in checks:
        try:
            for message in check():
                findings.append(
                    ProblemFinding(name, str(message), not isinstance(message, Advisory))
                )
        except (JudgeError, UsageError) as error:
            findings.append(ProblemFinding(name, str(error)))
    problem = session.problem
    return Verification(
        problem.name,
        tuple(findings),
        len(problem.cases),
        len(submissions),
        problem.limits.cpu_seconds,
        runs.slowest_seconds,
        runs.suggested_limit,
    )
