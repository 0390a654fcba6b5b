"""Check everything about a problem that can be checked, and report all of it at once."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.generator import Generator
from judge.engine.checking import check_output
from judge.engine.session import Session
from judge.engine.station import TOOL_LIMITS, Station
from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_data
from judge.formats.manifest import file_digest
from judge.formats.samples import SampleSubmission
from judge.languages import UnknownLanguageError
from judge.model import Case, Group, Program, Recipe, RunResult, Verdict
from judge.sandbox import Spool

_LEAST_MARGIN, _SUGGESTED_MARGIN = 2, 3
_GARBAGE = (
    ("an empty output", b""),
    ("garbage text", b"?! garbage ][ -1 nan\n"),
    ("garbage bytes", b"\xff\xfe\x00\x80\n"),
)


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


def verify(session: Session, submissions: Sequence[SampleSubmission]) -> Verification:
    verifier = _Verifier(session, submissions)
    findings: list[Finding] = []
    for name, check in (
        ("inputs", verifier.inputs),
        ("duplicates", verifier.duplicates),
        ("data", verifier.data),
        ("statement", verifier.statement),
        ("checker", verifier.checker),
        ("references", verifier.references),
        ("submissions", verifier.submissions),
        ("time limit", verifier.time_limit),
    ):
        try:
            for said in check():
                findings.append(Finding(name, str(said), not isinstance(said, _Remark)))
        except (JudgeError, UsageError) as error:
            findings.append(Finding(name, str(error)))
    problem = session.problem
    return Verification(
        problem.name,
        tuple(findings),
        len(problem.cases),
        len(submissions),
        problem.limits.cpu_seconds,
        verifier.slowest_seconds,
        verifier.suggested_limit,
    )


class _Remark(str):
    """Worth saying, but no fault."""


class _Verifier:
    def __init__(self, session: Session, submissions: Sequence[SampleSubmission]) -> None:
        self._session, self._problem, self._submissions = session, session.problem, submissions
        self._generator = Generator(session)
        self._must_pass: list[tuple[Program, RunResult]] = []
        self.slowest_seconds: float | None = None
        self.suggested_limit: float | None = None

    def inputs(self) -> Iterator[str]:
        if not self._session.can_validate:
            yield _Remark("there is no one validator that can run here, so inputs were not checked")
            return
        cases = self._problem.cases
        checked = self._session.executor.map(
            lambda station, case: self._session.validate(
                station, _text(case.input), case.validator_arguments
            ),
            cases,
        )
        for case, validation in zip(cases, checked, strict=True):
            if validation.complaint:
                yield f"{case.name} is not valid: {validation.complaint}"

    def duplicates(self) -> Iterator[str]:
        first: dict[str, Case] = {}
        for case in self._problem.cases:
            twin = first.setdefault(file_digest(case.input), case)
            # A link is how a setter puts one case in two groups on purpose.
            if twin is not case and not twin.input.samefile(case.input):
                said = f"{case.name} has the same input as {twin.name}"
                yield self._only_ours(said)

    def data(self) -> Iterator[str]:
        yield from map(self._only_ours, self._problem.warnings)
        cases = {case.name: case for case in self._problem.cases}

        def remake(station: Station, recipe: Recipe) -> str | None:
            made = [self._generator.make_input(station, recipe) for _ in range(2)]
            if made[0] != made[1]:
                return (
                    f"the generator is not deterministic: {recipe.name} came out differently on a "
                    "second run. Take all randomness from its seed"
                )
            is_fresh = recipe.name in cases and _text(cases[recipe.name].input) == made[0]
            if not is_fresh and not self._problem.warnings:  # a warning has said it once for all
                return f"{recipe.name} is stale: it is not what the plan makes. Run judge generate"
            return None

        yield from filter(None, self._session.executor.map(remake, self._problem.plan))

    def statement(self) -> Iterator[str]:
        if self._problem.format != "judge":
            return
        statements = sorted(self._problem.folder.glob("statement*.md"))
        if not statements:
            yield _Remark("there is no statement.md")
        samples = [
            case for group in self._problem.groups if group.is_sample for case in group.cases
        ]
        files = {
            "input": [case.input for case in samples],
            "output": [case.answer for case in samples],
        }
        for path in statements:
            blocks = re.findall(rb"(?ms)^```[ \t]*(\w*)[^\n]*\n(.*?)^```", _text(path))
            shown = [_tidy(text) for _, text in blocks]
            for kind, paths in files.items():
                wanted = [_tidy(_text(file)) for file in paths]
                for file, text in zip(paths, wanted, strict=True):
                    if text not in shown:
                        yield f"{path.name} has no ``` block equal to the sample {file.name}"
                for label, text in blocks:
                    if label.decode() == kind and _tidy(text) not in wanted:
                        yield f"{path.name} shows an {kind} that no sample file has"

    def checker(self) -> Iterator[str]:
        standard = self._session.standard

        def attempt(station: Station, item: tuple[Case, str, bytes]) -> str | None:
            case, what, output = item
            with Spool.holding(read_data(case.input)) as given, Spool.holding([output]) as got:
                try:
                    verdict = check_output(station, standard, case, given, got).verdict
                except JudgeError as error:
                    return f"on {what} for {case.name}, {error}"
            right = output.split() == _text(case.answer).split()
            return (
                f"it accepts {what} for {case.name}"
                if verdict is Verdict.AC and not right
                else None
            )

        if standard.checker and not standard.interactive:
            trials = [(group.cases[0], *bad) for group in self._problem.groups for bad in _GARBAGE]
            yield from filter(None, self._session.executor.map(attempt, trials))

    def references(self) -> Iterator[str]:
        problem = self._problem
        if problem.format != "judge":  # its solvers are among its submissions
            return
        if len(problem.references) < 2:
            yield _Remark(f"with two solvers in reference/{problem.name}/, each checks the other")
        for path in problem.references:
            names = dict(problem.reference_groups).get(path.name)
            for unknown in sorted(set(names or ()) - {group.name for group in problem.groups}):
                yield f"reference_groups names '{unknown}' for {path.name}, which is no group"
            groups = [group for group in problem.groups if names is None or group.name in names]
            if not groups:
                continue
            program = self._session.tool(path)
            result = self._session.judge(program, groups, limits=TOOL_LIMITS)
            if result.verdict is not Verdict.AC:
                yield f"{path.name} does not agree with the answers: {_cause(result)}"
            elif path == problem.references[0]:
                self._must_pass.append((program, result))

    def submissions(self) -> Iterator[str]:
        if not self._submissions:
            yield _Remark(f"there are no sample submissions in submissions/{self._problem.name}/")
        for sample in self._submissions:
            try:
                yield from self._submission(sample)
            except UnknownLanguageError:
                yield self._only_ours(f"{sample.name} is in no language that is set up here")
            except (UsageError, JudgeError) as error:
                yield f"{sample.name}: {error}"

    def _submission(self, sample: SampleSubmission) -> Iterator[str]:
        if not sample.verdicts:
            yield self._only_ours(f"{sample.name} was not judged: its folder names no verdict")
            return
        program = self._session.tool(sample.path)
        if re.match(rb"#!.*python2", program.source.main_text):
            raise UnknownLanguageError
        # As one group, a slow submission costs one time-out instead of one for each group.
        groups = self._problem.groups if sample.is_partial else [Group("", self._problem.cases)]
        result = self._session.judge(program, groups)
        verdicts = {result.verdict}
        if (
            self._problem.format == "icpc"
            and result.failure
            and result.verdict not in sample.verdicts
        ):
            verdicts |= self._later_verdicts(program, sample)
        if not verdicts & set(sample.verdicts):
            wanted = " or ".join(sample.verdicts)
            yield f"{sample.name} gets {result.verdict}, not {wanted}. {_cause(result)}".strip()
        elif sample.is_partial:
            if not 0 < (result.score or 0) < result.max_score:
                yield f"{sample.name} scores {result.score:g} of {result.max_score:g}, not a part"
        elif result.verdict is Verdict.AC:
            self._must_pass.append((program, result))
        elif self._problem.format == "judge" and self._is_only_just_slow(program, result):
            yield (
                f"{sample.name} is only just too slow. {_cause(result)}. "
                "Add a harder case, or lower the limit"
            )

    def _later_verdicts(self, program: Program, sample: SampleSubmission) -> set[Verdict]:
        """The format lets a slow submission also be wrong, and a crashing one be anything."""
        tolerated = {Verdict.AC, Verdict.WA} | (
            {Verdict.TLE} if Verdict.RE in sample.verdicts else set()
        )
        if not {Verdict.TLE, Verdict.RE} & set(sample.verdicts):
            return set()
        for case in self._problem.cases:
            verdict = self._session.judge(program, [Group("", (case,))]).verdict
            if verdict not in tolerated or verdict in sample.verdicts:
                return {verdict}
        return set()

    def _only_ours(self, said: str) -> str:
        """A fault in our own format; in someone else's package, only worth a word."""
        return said if self._problem.format == "judge" else _Remark(said)

    def _is_only_just_slow(self, program: Program, result: RunResult) -> bool:
        """Whether no case, the skipped ones included, takes it past the point of being stopped."""
        limits = result.problem.limits

        def was_stopped(run: RunResult) -> bool:
            return any(
                case.cpu_seconds > limits.stop_cpu_seconds
                or case.wall_seconds > limits.wall_seconds
                for case in run.cases
            )

        if result.verdict is not Verdict.TLE or was_stopped(result):
            return False
        return not was_stopped(self._session.judge(program, self._problem.groups, run_all=True))

    def time_limit(self) -> Iterator[str]:
        if not self._must_pass:
            return
        cases = {case.name: case for case in self._problem.cases}
        limit = self._problem.limits.cpu_seconds
        timings = []
        for program, result in self._must_pass:
            slowest = max(result.cases, key=lambda case: case.cpu_seconds)
            seconds = slowest.cpu_seconds
            if seconds * _LEAST_MARGIN > limit:  # it may have shared a core: time it alone
                again = self._session.judge(program, [Group("", (cases[slowest.name],))])
                seconds = min(seconds, again.cases[0].cpu_seconds)
            timings.append((seconds / program.language.time_factor, Path(program.source.name).name))
        seconds, name = max(timings)
        self.slowest_seconds = seconds
        self.suggested_limit = max(math.ceil(2 * _SUGGESTED_MARGIN * seconds) / 2, 1)
        if seconds * _LEAST_MARGIN > limit:
            said = (
                f"{name} must pass, but takes {seconds:.2f} s, over half the limit of {limit:g} s. "
                f"Set time_limit: {self.suggested_limit:g}"
            )
            yield self._only_ours(said)


def _text(path: Path) -> bytes:
    return b"".join(read_data(path))


def _tidy(text: bytes) -> list[list[bytes]]:
    return [line.split() for line in text.strip().splitlines()]


def _cause(result: RunResult) -> str:
    if result.compile_error:
        return result.compile_error.message
    return f"{result.failure.name}: {result.failure.message}" if result.failure else ""
