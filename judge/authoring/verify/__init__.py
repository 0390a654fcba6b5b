"""Check everything about a problem that can be checked, and report all of it at once."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.verify.data_checks import DataChecks
from judge.authoring.verify.input_checks import InputChecks
from judge.authoring.verify.leftovers import leftovers
from judge.authoring.verify.mutants import MutantOptions, strength_of
from judge.authoring.verify.remarks import Remark
from judge.authoring.verify.run_checks import RunChecks
from judge.authoring.verify.statement_checks import StatementChecks
from judge.engine.opening import open_session
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError, UsageError
from judge.formats.samples import FaultyRules, Samples
from judge.formats.workspace import Workspace
from judge.model.explanation import Strength
from judge.model.problem import Problem
from judge.text import counted

_NEED_CHECKER = ("answers", "checker", "references", "submissions", "time limit")


class Finding(Struct, frozen=True):
    check: str
    message: str
    is_fault: bool = True


class Verification(Struct, frozen=True):
    problem: str
    findings: tuple[Finding, ...]
    cases: int = 0
    submissions: int = 0
    time_limit: float | None = None
    slowest_accepted_seconds: float | None = None
    suggested_time_limit: float | None = None
    mutants: Strength | None = None

    @property
    def ok(self) -> bool:
        return not any(finding.is_fault for finding in self.findings)


def verify(
    problem: Problem,
    workspace: Workspace,
    on_progress: OnProgress | None = None,
    mutants: MutantOptions | None = None,
) -> Verification:
    if problem.ignored_judges:  # no verdict could be trusted
        stops = (one.complaint for one in problem.ignored_judges)
        every = dict.fromkeys((*stops, *problem.warnings))
        found = (Finding("data", said, said not in problem.remarks) for said in every)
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
            return replace(checked, findings=(*checked.findings, Finding("mutants", str(error))))
        return replace(checked, findings=(*checked.findings, *_faults(strength)), mutants=strength)


def _faults(strength: Strength) -> Iterator[Finding]:
    for name, path in strength.disputes:
        yield Finding("mutants", f"{name} passes every case, but fails the new one in {path}")
    yield from (Finding("mutants", said) for said in strength.errors)
    if 2 * strength.undecided > strength.mutants:
        yield Finding("mutants", "most mutants were not decided in time. Give more --seconds.")
    if wrong := sum(bool(survivor.input) for survivor in strength.survivors):
        yield Finding("mutants", f"the cases miss {counted(wrong, 'wrong mutant')}")


def _run_checks(
    session: Session, samples: Samples, broken: str | None, workspace: Workspace
) -> Verification:
    """If the checker is `broken`, all that needs it is left out."""
    submissions = samples.samples
    data, runs = DataChecks(session), RunChecks(session, submissions)
    inputs, home = InputChecks(session), workspace.home_of(session.problem.folder)
    findings: list[Finding] = []
    checks: list[tuple[str, Callable[[], Iterable[str]]]] = [
        ("inputs", inputs.inputs),
        ("bounds", inputs.bounds),
        ("answers", data.answers),
        ("duplicates", data.duplicates),
        ("data", data.data),
        ("data", lambda: leftovers(session, home.submissions / session.problem.name)),
        ("statement", StatementChecks(session).statement),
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
            for said in check():
                findings.append(Finding(name, str(said), not isinstance(said, Remark)))
        except (JudgeError, UsageError) as error:
            findings.append(Finding(name, str(error)))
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
