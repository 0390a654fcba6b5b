"""Check a sample submission against the rules that its folder and `submissions.yaml` state."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from judge.authoring.verify.findings import Advisory
from judge.engine.session import Session
from judge.errors import JudgeError
from judge.formats.expectations import Rule
from judge.model.problem import Group
from judge.model.program import Limits, Program
from judge.model.result import CaseResult, GroupResult, RunResult, Verdict

_ROUNDING = 0.005
"""The tolerance for a stated score. People copy scores from reports, which show two decimals."""


class SubmissionRuns:
    """Runs a program on cases as they are asked for, so that no case is run without need."""

    def __init__(
        self,
        session: Session,
        program: Program,
        *,
        is_scored: bool = False,
        limits: Limits | None = None,
    ) -> None:
        self._session, self._program, self._limits = session, program, limits
        self.problem, self._is_scored = session.problem, is_scored
        self._cases = {case.name: case for case in session.problem.cases}
        self._known: dict[str, CaseResult] = {}

    @cached_property
    def result(self) -> RunResult:
        """The result by groups if the run is scored, and otherwise up to the first failure."""
        return self._run(
            self.problem.groups if self._is_scored else [Group("", self.problem.cases)]
        )

    def on(self, names: Iterable[str]) -> Iterator[CaseResult]:
        """Yield the result on each named case. Cases after a failure run only when asked for."""
        wanted = list(names)
        for index, name in enumerate(wanted):
            if name not in self._known:
                left = (self._cases[one] for one in wanted[index:] if one not in self._known)
                if error := self._run([Group("", tuple(left))]).compile_error:
                    raise JudgeError(error.message)
            if (case := self._known[name]).verdict is Verdict.JE:
                raise JudgeError(f"{case.name}: {case.message}")
            yield case

    def _run(self, groups: Sequence[Group]) -> RunResult:
        result = self._session.judge(self._program, groups, limits=self._limits)
        self._known |= {c.name: c for c in result.cases if c.verdict is not Verdict.SKIPPED}
        return result


def breaches(name: str, rule: Rule, runs: SubmissionRuns) -> Iterator[str]:
    """Yield a message for each way in which the submission called `name` breaks the rule."""
    who = "its folder" if rule.is_implied else "submissions.yaml"
    if case := _first_forbidden(rule, runs):
        message = f"{name} gets {case.verdict} on {case.name}, but {who} permits only "
        message += _named(rule.permitted)
        if rule.scope:
            message += f" in {rule.scope}"
        if case.message:
            message += f": {case.message}"
        yield message
    elif rule.required and not any(c.verdict in rule.required for c in runs.on(rule.cases)):
        where = f"no case of {rule.scope}" if rule.scope else "no case"
        yield f"{name} gets {_named(rule.required)} on {where}, but {who} requires that"
    yield from _wrong_scores(name, rule, runs)
    yield from _missing_message(name, rule, runs)


def _first_forbidden(rule: Rule, runs: SubmissionRuns) -> CaseResult | None:
    if not rule.permitted or {Verdict.AC, Verdict.WA, Verdict.TLE, Verdict.RE} <= {*rule.permitted}:
        return None
    for case in runs.on(rule.cases):
        if case.verdict not in rule.permitted:
            return case
        # Stop here, because every further case might time out too.
        if rule.is_implied and case.verdict is Verdict.TLE:
            break
    return None


def _wrong_scores(name: str, rule: Rule, runs: SubmissionRuns) -> Iterator[str]:
    if not rule.score:
        return
    (low, high), results = rule.score, {one.group.name: one for one in runs.result.groups}
    stated = f"{low:g}" if low == high else f"{low:g} to {high:g}"
    for group_names in rule.scored:
        groups = [results[group_name] for group_name in group_names]
        score = sum(group.score for group in groups)
        if low - _ROUNDING <= score <= high + _ROUNDING:
            continue
        message = f"{name} earns {score:g}"
        if rule.scope:
            message += f" in {group_names[0] if len(groups) == 1 else rule.scope}"
        message += f", not {stated} as submissions.yaml states"
        yield message + _cause_of_score(groups, is_too_low=score < low)


def _cause_of_score(groups: Sequence[GroupResult], *, is_too_low: bool) -> str:
    """Return the end of a message about a wrong score, which explains where it comes from."""
    if len(groups) > 1:
        parts = (f"{one.group.name}: {one.score:g}" for one in groups if one.group.points)
        return f" ({', '.join(parts)})"
    failure = groups[0].failure
    if failure and is_too_low:
        return f". {failure.name}: {failure.message}"
    return ": a group that it requires has failed" if groups[0].blocked else ""


def _missing_message(name: str, rule: Rule, runs: SubmissionRuns) -> Iterator[str]:
    wanted, was_refused = " ".join(rule.message.split()), False
    if not wanted:
        return
    if runs.problem.checker:
        for case in runs.on(rule.cases):
            if case.verdict is Verdict.WA:
                was_refused = True
                if wanted in (case.message or ""):
                    return
    if was_refused:
        yield f"{name} is never refused with the message '{wanted}' that submissions.yaml states"
    else:
        yield Advisory(
            f"{name} has a `message` that was not checked: only a checker's refusals are read"
        )


def _named(verdicts: Sequence[Verdict]) -> str:
    """List the verdicts for a message, without those that a package's `WA` or `RTE` implies."""
    implied = set()
    if Verdict.WA in verdicts:
        implied |= {Verdict.PE, Verdict.OLE}
    if Verdict.RE in verdicts:
        implied |= {Verdict.MLE, Verdict.OLE}
    return " or ".join(verdict for verdict in verdicts if verdict not in implied)


def cause_of(result: RunResult) -> str:
    if result.compile_error:
        return result.compile_error.message
    return f"{result.failure.name}: {result.failure.message}" if result.failure else ""
