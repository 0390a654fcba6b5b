"""Read the `data/` folder of an ICPC package into a tree of folders with settings and cases."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.cases import GIVEN_FOLDER, files_in, group_name
from judge.formats.globs import is_covered
from judge.formats.icpc.config import Config, by_validator, read_settings
from judge.formats.icpc.names import is_kept, is_misnamed
from judge.model.problem import (
    Case,
    CaseFile,
    Comparison,
    Group,
    GroupConstraints,
    ScoreRule,
    Scoring,
)

SETTINGS_FILES = ("test_group.yaml", "testdata.yaml")
_NOT_JUDGED = ("bad", "fuzz", "valid_output", "testing_tool_test")
_TOLERANCES = ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance")


def is_for_validators(name: str) -> bool:
    """True if this folder of `data/` tests the package's own programs, and not submissions."""
    return name in _NOT_JUDGED or name.startswith(("invalid", "valid_"))


class DataFolder(Struct, frozen=True):
    """A folder at or below `data/`. The package format calls it a test group."""

    name: str
    """The path from `data/`, such as `secret/big`. It is empty for `data/` itself."""
    own: Config
    """The settings in the folder's own file."""
    inherited: Config
    """The settings that hold here: the folder's own, and those of the folders above it."""
    children: list["Case | DataFolder"]

    def cases(self) -> Iterator[Case]:
        """Yield the cases in and below this folder."""
        for child in self.children:
            if isinstance(child, DataFolder):
                yield from child.cases()
            else:
                yield child

    def walk(self) -> Iterator["DataFolder"]:
        """Yield this folder, and then every folder below it."""
        yield self
        for child in self.children:
            if isinstance(child, DataFolder):
                yield from child.walk()

    def sample_groups(self) -> list[Group]:
        """Return a list with the group of the samples, or an empty list if there are none."""
        samples = tuple(case for case in self.cases() if case.name.startswith("sample/"))
        return [Group("sample", samples, is_sample=True)] if samples else []

    def secret_cases(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases() if not case.name.startswith("sample/"))

    def as_group(self, cases: tuple[Case, ...], points: float, scoring: Scoring) -> Group:
        """Return a group of these cases that is named after this folder."""
        name = self.name.removeprefix("secret/") or "secret"
        is_sample = self.name.partition("/")[0] == "sample"
        return Group(name, cases, points, scoring, is_sample)


def with_score_rule(group: Group, rule: ScoreRule) -> Group:
    return replace(group, cases=tuple(replace(case, score_rule=rule) for case in group.cases))


class DataReader(Struct):
    """A reader for `data/`. The fields after `unused` collect what it finds on the way."""

    flags: tuple[str, ...]
    """The arguments that the output validator gets on every case."""
    constants: Mapping[str, str]
    output_validator_names: frozenset[str]
    """The names of the package's output validator. There are none if the default one judges."""
    input_validator_names: frozenset[str]
    is_interactive: bool
    overrides: Config
    """The settings from `problem.yaml` that win over those of every folder."""
    unused: tuple[str, ...] = ()
    case_settings: list[Config] = field(default_factory=list)
    stray_answers: list[str] = field(default_factory=list)
    unknown_validators: set[str] = field(default_factory=set)
    misnamed: list[Path] = field(default_factory=list)
    cases_by_constraints: dict[GroupConstraints, list[str]] = field(default_factory=dict)
    """For each set of arguments that only certain input validators get, the cases that have it."""

    def read(self, folder: Path, name: str = "", parent: Config | None = None) -> DataFolder:
        """Read a folder and all below it. `parent` holds the settings that it inherits."""
        if name.count("/") > 16:
            raise UsageError(f"{folder}: folders nest without end. Remove the link that loops.")
        path = next(filter(Path.exists, (folder / file for file in SETTINGS_FILES)), None)
        own = read_settings(path or folder / SETTINGS_FILES[0])
        stated = own.under(parent) if parent else own
        inherited = Config(own.path, stated.values | self.overrides.values)
        return DataFolder(name, own, inherited, list(self._children(folder, name, inherited)))

    def _children(self, folder: Path, name: str, config: Config) -> Iterator[Case | DataFolder]:
        """Yield the folder's cases, and its subfolders that have cases, in order of name."""
        listed = os.listdir(folder)
        self.misnamed += (folder / entry for entry in listed if is_misnamed(entry))
        for entry in self._used_entries(listed, name):
            path = folder / entry
            inner_name = f"{name}/{entry}".lstrip("/")
            if path.is_dir():
                if entry.endswith(GIVEN_FOLDER):
                    if not path.with_suffix(".in").exists():
                        raise UsageError(f"{path} belongs to no case. Add {path.stem}.in.")
                elif name or not is_for_validators(entry):
                    subfolder = self.read(path, inner_name, config)
                    if subfolder.children:
                        yield subfolder
            elif entry.endswith(".in"):
                yield self._case(path, inner_name.removesuffix(".in"), config)
            elif entry.endswith(".ans") and entry.removesuffix(".ans") + ".in" not in listed:
                self.stray_answers.append(str(path))

    def _used_entries(self, listed: list[str], folder_name: str) -> list[str]:
        start = f"data/{folder_name}/" if folder_name else "data/"
        used = [one for one in listed if is_kept(one) and not is_covered(start + one, self.unused)]
        return sorted(used, key=lambda entry: entry.removesuffix(".in"))

    def _case(self, given: Path, name: str, group: Config) -> Case:
        answer = given.with_suffix(".ans")
        if self.is_interactive and not os.path.lexists(answer):
            answer = Path(os.devnull)
        for path in (given, answer):
            if not path.exists():
                raise UsageError(f"{path} is missing, or is a link that leads nowhere. Restore it.")
        own = read_settings(given.with_suffix(".yaml"))
        if own.values:
            self.case_settings.append(own)
        config = own.under(group) if own.values else group
        flags = self.flags + self._with_constants(self._output_arguments(config))
        arguments = self._with_constants(config.words("args"))
        return Case(
            name,
            given,
            answer,
            comparison=None if self.output_validator_names else default_validator(flags, config),
            arguments=arguments,
            checker_arguments=flags if self.output_validator_names else (),
            validator_arguments=self._input_arguments(name, config) + arguments,
            files=tuple(replace(file, is_binary=True) for file in self._files_of(given, name)),
        )

    def _files_of(self, given: Path, name: str) -> tuple[CaseFile, ...]:
        folder = given.with_suffix(GIVEN_FOLDER)
        if not folder.is_dir() or is_covered(f"data/{name}{GIVEN_FOLDER}", self.unused):
            return ()
        return files_in(folder)

    def _with_constants(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_substitute(word, self.constants) for word in words)

    def _output_arguments(self, config: Config) -> tuple[str, ...]:
        named = by_validator(config, "output_validator_args")
        unknown = named.keys() - {"", *self.output_validator_names}
        if unknown and (self.output_validator_names or len(named) > 1):
            raise UsageError(
                f"{config.path.parent}: the settings give arguments to the output validator "
                f"'{min(unknown)}', which the package lacks. Correct the name."
            )
        return next(iter(named.values()), ())

    def _input_arguments(self, case: str, config: Config) -> tuple[str, ...]:
        """Return the arguments for all input validators, and record those for only one."""
        stated = by_validator(config, "input_validator_args")
        named = {name: self._with_constants(words) for name, words in stated.items()}
        common = named.pop("", ())
        self.unknown_validators |= named.keys() - self.input_validator_names
        if named:
            constraints = GroupConstraints(group_name(case), by_validator=tuple(named.items()))
            self.cases_by_constraints.setdefault(constraints, []).append(case)
        return common


def _substitute(text: str, constants: Mapping[str, str]) -> str:
    """Replace each `{{name}}` in the text by the package's constant of that name."""
    return re.sub(r"\{\{([\w.]+)\}\}", lambda found: constants.get(found[1], found[0]), text)


def default_validator(flags: tuple[str, ...], config: Config) -> Comparison:
    """Return the comparison that the format's default output validator makes with these flags."""
    switches, absolute, relative = set(), None, None
    words = iter(flags)
    for flag in words:
        if flag in _TOLERANCES:
            value = Config(config.path, {flag: next(words, "nothing")}).number(flag)
            if flag != "float_relative_tolerance":
                absolute = value
            if flag != "float_absolute_tolerance":
                relative = value
        elif flag in ("case_sensitive", "space_change_sensitive"):
            switches.add(flag)
        else:
            raise UsageError(
                f"{config.path.parent}: the default output validator has no flag '{flag}'. "
                "Remove it, or add the package's own validator."
            )
    return Comparison(
        "tokens",
        absolute,
        relative,
        ignore_case="case_sensitive" not in switches,
        spacing_counts="space_change_sensitive" in switches,
    )
