"""A package's `data/` as a tree of folders, each with its settings and cases."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct, field

from judge.errors import UsageError
from judge.formats.cases import group_name
from judge.formats.globs import is_covered
from judge.formats.icpc.arguments import by_validator, read_settings
from judge.formats.icpc.config import Config
from judge.formats.icpc.names import is_kept, is_misnamed
from judge.model.problem import Case, Comparison, GroupConstraints

SETTINGS_FILES = ("test_group.yaml", "testdata.yaml")
_NOT_JUDGED = ("bad", "fuzz", "valid_output", "testing_tool_test")
_TOLERANCES = ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance")


def is_for_validators(name: str) -> bool:
    """Whether this folder of `data/` tests the package's own programs, and no submission."""
    return name in _NOT_JUDGED or name.startswith(("invalid", "valid_"))


class Node(Struct, frozen=True):
    name: str
    own: Config
    inherited: Config
    """With what its ancestors say, where it is silent."""
    children: list["Case | Node"]

    def cases(self) -> Iterator[Case]:
        for child in self.children:
            yield from child.cases() if isinstance(child, Node) else [child]

    def nodes(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            if isinstance(child, Node):
                yield from child.nodes()


class DataReader(Struct):
    flags: tuple[str, ...]
    """For the output validator, on every case."""
    constants: Mapping[str, str]
    output_validator_names: frozenset[str]
    """Empty for the default validator."""
    input_validator_names: frozenset[str]
    is_interactive: bool
    overrides: Config
    """What `problem.yaml` imposes on every group."""
    unused: tuple[str, ...] = ()
    case_settings: list[Config] = field(default_factory=list)
    stray_answers: list[str] = field(default_factory=list)
    unknown_validators: set[str] = field(default_factory=set)
    misnamed: list[Path] = field(default_factory=list)
    told: dict[GroupConstraints, list[str]] = field(default_factory=dict)
    """The names of the cases on which single input validators get arguments of their own."""

    def read(self, folder: Path, name: str = "", parent: Config | None = None) -> Node:
        if name.count("/") > 16:
            raise UsageError(f"{folder}: folders nest without end. Remove the link that loops.")
        path = next(filter(Path.exists, (folder / file for file in SETTINGS_FILES)), None)
        own = read_settings(path or folder / SETTINGS_FILES[0])
        inherited = Config(
            own.path, (own.under(parent) if parent else own).values | self.overrides.values
        )
        children: list[Case | Node] = []
        listed = os.listdir(folder)
        self.misnamed += (folder / entry for entry in listed if is_misnamed(entry))
        start = f"data/{name}/" if name else "data/"
        entries = [e for e in listed if is_kept(e) and not is_covered(start + e, self.unused)]
        for entry in sorted(entries, key=lambda entry: entry.removesuffix(".in")):
            stem, inner = entry.rpartition(".")[0], f"{name}/{entry}".lstrip("/")
            if (folder / entry).is_dir():
                if entry.endswith(".files"):
                    raise own.unsupported(f"test cases with files of their own ({entry})")
                if name or not is_for_validators(entry):
                    node = self.read(folder / entry, inner, inherited)
                    children += [node] if node.children else []
            elif entry.endswith(".in"):
                children.append(self._case(folder / entry, inner.removesuffix(".in"), inherited))
            elif entry.endswith(".ans") and f"{stem}.in" not in listed:
                self.stray_answers.append(f"{folder / entry}")
        return Node(name, own, inherited, children)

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
        flags = self.flags + self._filled(self._output_arguments(config))
        arguments = self._filled(config.words("args"))
        return Case(
            name,
            given,
            answer,
            comparison=None if self.output_validator_names else default_validator(flags, config),
            arguments=arguments,
            checker_arguments=flags if self.output_validator_names else (),
            validator_arguments=self._input_arguments(name, config) + arguments,
        )

    def _filled(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(substitute(word, self.constants) for word in words)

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
        """Those for every validator."""
        stated = by_validator(config, "input_validator_args")
        named = {name: self._filled(words) for name, words in stated.items()}
        common = named.pop("", ())
        self.unknown_validators |= named.keys() - self.input_validator_names
        if named:
            promise = GroupConstraints(group_name(case), by_validator=tuple(named.items()))
            self.told.setdefault(promise, []).append(case)
        return common


def substitute(text: str, constants: Mapping[str, str]) -> str:
    return re.sub(r"\{\{([\w.]+)\}\}", lambda found: constants.get(found[1], found[0]), text)


def default_validator(flags: tuple[str, ...], config: Config) -> Comparison:
    switches, absolute, relative = set(), None, None
    words = iter(flags)
    for flag in words:
        if flag in _TOLERANCES:
            value = Config(config.path, {flag: next(words, "nothing")}).number(flag)
            absolute = absolute if "relative" in flag else value
            relative = relative if "absolute" in flag else value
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
