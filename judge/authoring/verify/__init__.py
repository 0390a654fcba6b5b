"""Check everything about a problem that can be checked, and report all of it at once."""

from msgspec import Struct

from judge.authoring.verify.data_checks import DataChecks
from judge.authoring.verify.remarks import Remark
from judge.authoring.verify.run_checks import RunChecks
from judge.engine.session import OnProgress, Session, open_session
from judge.errors import JudgeError, UsageError
from judge.formats.samples import SampleSubmission
from judge.formats.workspace import Workspace
from judge.model.problem import Problem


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

    @property
    def ok(self) -> bool:
        return not any(finding.is_fault for finding in self.findings)


def verify(
    problem: Problem, workspace: Workspace, on_progress: OnProgress | None = None
) -> Verification:
    if problem.ignored_judges:  # no verdict could be trusted
        return Verification(problem.name, tuple(Finding("data", said) for said in problem.warnings))
    with open_session(problem, workspace, None, on_progress) as session:
        return _run_checks(session, session.format.sample_submissions(problem, workspace))


def _run_checks(session: Session, submissions: list[SampleSubmission]) -> Verification:
    data, runs = DataChecks(session), RunChecks(session, submissions)
    findings: list[Finding] = []
    for name, check in (
        ("inputs", data.inputs),
        ("answers", data.answers),
        ("duplicates", data.duplicates),
        ("data", data.data),
        ("statement", data.statement),
        ("checker", data.checker),
        ("references", runs.references),
        ("submissions", runs.submissions),
        ("time limit", runs.time_limit),
    ):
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
