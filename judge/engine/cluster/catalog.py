"""The problems that a run's jobs refer to. They go to each worker once, not with each job."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.job import Job, JudgingRules
from judge.formats.cases import read_data
from judge.formats.manifest import digest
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


class Catalog(Struct, frozen=True):
    rule_sets: list[tuple[JudgingRules, tuple[Source, str] | None]]
    """Each without its checker, and that checker's source and language."""
    cases: list[Case]
    """Their paths are the hashes of their contents."""


class RemoteJob(Struct, frozen=True):
    program: tuple[Source, str]
    rules: int
    cases: list[int]
    stop_at_failure: bool


class SharedData:
    """The coordinator's side: makes the catalog, the data's parcels, and a ticket for each job."""

    def __init__(
        self,
        toolchains: Toolchains,
        languages: Sequence[Language],
        work: Sequence[tuple[JudgingRules, Sequence[Case]]],
        *,
        confined: bool,
    ) -> None:
        rule_sets = dict.fromkeys(rules for rules, _ in work)
        checkers = (rules.checker.language for rules in rule_sets if rules.checker)
        keys = self._keys = {found: toolchains.key_of(found) for found in (*languages, *checkers)}
        versions = {key: (language.name, language.version) for language, key in keys.items()}
        self.needs = Requirements(
            toolchains.python_command, toolchains.settings, versions, confined
        )
        self._rule_sets = {rules: index for index, rules in enumerate(rule_sets)}
        cases = dict.fromkeys(case for _, group in work for case in group)
        self._cases = {case: index for index, case in enumerate(cases)}
        self._files: dict[str, tuple[Path, bool]] = {}
        self.catalog = Catalog(
            [
                (
                    replace(s, checker=None),
                    self._portable(s.checker) if s.checker else None,
                )
                for s in rule_sets
            ],
            [
                replace(c, input=self._hash(c.input, c), answer=self._hash(c.answer, c))
                for c in cases
            ],
        )

    def _portable(self, program: Program) -> tuple[Source, str]:
        return program.source, self._keys[program.language]

    def _hash(self, path: Path, case: Case) -> Path:
        name = digest(read_data(path, raw=case.is_raw))
        self._files[name] = path, case.is_raw
        return Path(name)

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
        """Whether the workers were checked for its language."""
        return job.program.language in self._keys

    def remote_job(self, job: Job) -> RemoteJob:
        program = self._portable(job.program)
        cases = [self._cases[case] for case in job.cases]
        return RemoteJob(program, self._rule_sets[job.rules], cases, job.stop_at_failure)
