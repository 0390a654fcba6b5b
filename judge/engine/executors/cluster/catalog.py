"""The problems that a run's jobs refer to. They go to each worker once, not with each job."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.tasks.job import Job
from judge.execution.rules import JudgingRules
from judge.formats.cases import read_data
from judge.languages import Toolchains
from judge.model.problem import Case
from judge.model.program import Language, LanguageSettings, Program, Source

_BATCH_BYTES = 8 << 20


class Requirements(Struct, frozen=True):
    """What a worker must have, to judge as the coordinator would."""

    python: str | None
    settings: dict[str, LanguageSettings]
    versions: dict[str, tuple[str, str]]
    """For each language in use, its toolchain's name and version."""
    confined: bool


class PortableRules(Struct, frozen=True):
    rules: JudgingRules
    """Without the checker, whose toolchain each worker finds for itself."""
    checkers: tuple[tuple[Source, str, str], ...] = ()
    """(source, language, convention) of each in its chain."""


class Catalog(Struct, frozen=True):
    rule_sets: list[PortableRules]
    cases: list[Case]
    """Their paths are the hashes of their contents."""


class RemoteJob(Struct, frozen=True):
    program: tuple[Source, str]
    rules: int
    cases: list[int]
    stop_at_failure: bool


class SharedData:
    """The coordinator's side: the catalog, the data in batches, and each job by reference."""

    def __init__(
        self,
        rules: Iterable[JudgingRules],
        digests: Mapping[Case, tuple[str, str]],
        toolchains: Toolchains,
        languages: Sequence[Language],
        *,
        confined: bool,
    ) -> None:
        """`digests` are of each case's input and answer."""
        rule_sets = dict.fromkeys(rules)
        checkers = (tool.program.language for rules in rule_sets for tool in rules.checkers)
        keys = self._keys = {found: toolchains.key_of(found) for found in (*languages, *checkers)}
        versions = {key: (language.name, language.version) for language, key in keys.items()}
        self.needs = Requirements(
            toolchains.python_command, toolchains.settings, versions, confined
        )
        self._rule_sets = {rules: index for index, rules in enumerate(rule_sets)}
        self._files: dict[str, tuple[Path, bool]] = {}
        cases = {case: self._by_hash(case, *names) for case, names in digests.items()}
        self._cases = {case: index for index, case in enumerate(cases)}
        self.catalog = Catalog(list(map(self._portable_rules, rule_sets)), list(cases.values()))

    def _portable_rules(self, rules: JudgingRules) -> PortableRules:
        checkers = ((*self._portable(tool.program), tool.convention) for tool in rules.checkers)
        return PortableRules(replace(rules, checker=None), tuple(checkers))

    def _portable(self, program: Program) -> tuple[Source, str]:
        return program.source, self._keys[program.language]

    def _by_hash(self, case: Case, given: str, answer: str) -> Case:
        self._files |= {given: (case.input, case.is_raw), answer: (case.answer, case.is_raw)}
        return replace(case, input=Path(given), answer=Path(answer))

    def batches(self) -> Iterator[list[tuple[str, bytes]]]:
        """(hash, the next piece of that file), a bounded amount at a time."""
        batch, size = [], 0
        for name, (path, raw) in self._files.items():
            batch.append((name, b""))
            for chunk in read_data(path, raw=raw):
                batch.append((name, chunk))
                size += len(chunk)
                if size >= _BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
        yield batch

    def covers(self, job: Job) -> bool:
        """Whether the workers were checked for its language, and were sent its rules."""
        return job.program.language in self._keys and job.rules in self._rule_sets

    def remote_job(self, job: Job) -> RemoteJob:
        program = self._portable(job.program)
        cases = [self._cases[case] for case in job.cases]
        return RemoteJob(program, self._rule_sets[job.rules], cases, job.stop_at_failure)
