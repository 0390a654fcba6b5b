"""Read `submissions.yaml`, which states the verdicts and scores that sample submissions must get.

The ICPC package format defines the file. Each top-level key is a pattern for submissions.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import yaml
from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.formats.globs import matching, with_parents
from judge.formats.yaml_file import YamlFile, is_empty
from judge.model.problem import Group, Start
from judge.model.result import Verdict

# The format has no PE, MLE or OLE. Some judges count too much output as WA, and others as RTE.
_VERDICTS = {
    "AC": (Verdict.AC,),
    "WA": (Verdict.WA, Verdict.PE, Verdict.OLE),
    "TLE": (Verdict.TLE,),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
    **{verdict.value: (verdict,) for verdict in (Verdict.RE, Verdict.MLE, Verdict.OLE, Verdict.PE)},
}
_RULE_KEYS = ("permitted", "required", "score", "message", "use_for_time_limit")
_OTHER_KEYS = ("language", "entrypoint", "authors", "model_solution")


class Rule(Struct, frozen=True):
    """What a submission must do on some cases. A field that is empty requires nothing."""

    pattern: str
    """The top-level key, which selects the submissions."""
    scope: str = ""
    """The inner key that selects the cases. It is empty if the rule is about all cases."""
    cases: tuple[str, ...] = ()
    permitted: tuple[Verdict, ...] = ()
    """Every case must get one of these verdicts."""
    required: tuple[Verdict, ...] = ()
    """At least one case must get one of these verdicts."""
    score: tuple[float, float] | None = None
    """The lowest and the highest score that is allowed."""
    scored: tuple[tuple[str, ...], ...] = ()
    """Sets of group names. The groups of each set must earn `score` together."""
    message: str = ""
    use_for_time_limit: str = ""
    is_implied: bool = False
    """True if the verdicts come from the name of the submission's folder, not from the file."""

    @property
    def bounds_limit_from_below(self) -> bool:
        """True if the time limit must be long enough for the submission on these cases."""
        is_quick = bool(self.permitted) and Verdict.TLE not in self.permitted
        return self.use_for_time_limit == "lower" or (
            is_quick and self.use_for_time_limit != "false"
        )

    @property
    def bounds_limit_from_above(self) -> bool:
        """True if the time limit must be too short for the submission on these cases."""
        is_slow = self.required == (Verdict.TLE,)
        return self.use_for_time_limit == "upper" or (
            is_slow and self.use_for_time_limit != "false"
        )


class Expectation(Struct, frozen=True):
    """One top-level entry of the file: the submissions that it matches, and their rules."""

    submissions: frozenset[str]
    rules: tuple[Rule, ...]
    start: Start


class _BadEntry(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {message}")


class Expectations(Struct, frozen=True):
    entries: list[Expectation]
    """The entries that could be read."""
    faults: list[str]
    """A message for each entry that could not be read."""


def read_expectations(
    path: Path, submissions: Mapping[str, Path], groups: Sequence[Group], folders: Collection[str]
) -> Expectations:
    """Read the file. A key must match a submission, unless it is one of the verdict `folders`."""
    try:
        stated = YamlFile(path).keys()
    except UsageError as error:
        return Expectations([], [str(error)])
    found = Expectations([], [])
    if not stated:
        return found
    reader = _ExpectationReader(submissions, groups, folders)
    for pattern, node in stated.items():
        try:
            found.entries.append(reader.entry(pattern, node))
        except _BadEntry as fault:
            found.faults.append(f"{path}, {fault}")
    return found


class _ExpectationReader:
    def __init__(
        self, submissions: Mapping[str, Path], groups: Sequence[Group], folders: Collection[str]
    ) -> None:
        self._groups, self._folders = groups, folders
        self._submissions: dict[str, set[str]] = {}
        """The submissions that each path selects: those at it, below it, or containing it."""
        for name, path in submissions.items():
            inner = (f"{name}/{file.relative_to(path).as_posix()}" for file in path.rglob("*"))
            for known in (*with_parents(name), *inner):
                self._submissions.setdefault(known, set()).add(name)
        self._cases: dict[str, set[str]] = {}
        """The cases that each name selects: a case, a folder above it, or its group."""
        for group in groups:
            own = [group.name]
            if not group.is_sample:
                own += [f"secret/{group.name}", "secret"]
            for case in group.cases:
                for known in (*own, *with_parents(case.name)):
                    self._cases.setdefault(known, set()).add(case.name)

    def entry(self, pattern: str, node: yaml.Node) -> Expectation:
        found = _matches(node, pattern, self._submissions)
        if not found and pattern not in self._folders:
            advice = suggestion(pattern, self._submissions) if self._submissions else "Remove it."
            raise _BadEntry(node, f"'{pattern}' matches no submission. {advice}")
        values = _mapping(node, pattern)
        whole = Rule(pattern, cases=tuple(c.name for group in self._groups for c in group.cases))
        everything = (tuple(group.name for group in self._groups),)
        rules = [replace(_with_stated_keys(whole, values), scored=everything)]
        for scope, inner in values.items():
            if scope not in (*_RULE_KEYS, *_OTHER_KEYS):
                rules.append(self._scoped_rule(replace(whole, scope=scope), inner))
        submissions = frozenset(name for path in found for name in self._submissions[path])
        language = _text(values.get("language"), "language")
        entry_point = _text(values.get("entrypoint"), "entrypoint")
        return Expectation(submissions, tuple(rules), Start(language, entry_point))

    def _scoped_rule(self, rule: Rule, node: yaml.Node) -> Rule:
        """Read the rule under an inner key, which selects some groups or cases."""
        scope = rule.scope
        if not (found := _matches(node, scope, self._cases)):
            if not isinstance(node, yaml.MappingNode):
                advice = suggestion(scope, (*_RULE_KEYS, *_OTHER_KEYS))
                raise _BadEntry(node, f"unknown key '{scope}'. {advice}")
            advice = suggestion(scope, (*(group.name for group in self._groups), *self._cases))
            raise _BadEntry(node, f"'{scope}' matches no group or case. {advice}")
        values = _mapping(node, scope)
        for key in values:
            if key not in _RULE_KEYS:
                raise _BadEntry(values[key], f"unknown key '{key}'. {suggestion(key, _RULE_KEYS)}")
        names = {name for path in found for name in self._cases[path]}
        rule = _with_stated_keys(
            replace(rule, cases=tuple(n for n in rule.cases if n in names)), values
        )
        if not rule.score:
            return rule
        # `*` matches `secret` as well as each group's name. The score is then meant for each group,
        # and not for their sum.
        paths = [path for path in found if path != "secret"] or found
        return replace(
            rule, scored=tuple(dict.fromkeys(self._scored_groups(paths, values["score"])))
        )

    def _scored_groups(self, paths: Sequence[str], node: yaml.Node) -> Iterator[tuple[str, ...]]:
        """Yield the names of the groups at each path. A part of a group has no score."""
        for path in paths:
            names = self._cases[path]
            within = [group for group in self._groups if all(c.name in names for c in group.cases)]
            if sum(len(group.cases) for group in within) != len(names):
                raise _BadEntry(
                    node, f"{path} has no score of its own. State one for a whole group."
                )
            yield tuple(group.name for group in within)


def _matches(node: yaml.Node, pattern: str, paths: Collection[str]) -> list[str]:
    try:
        return matching(pattern, paths)
    except UsageError as error:
        raise _BadEntry(node, f"{error}.") from None


def _with_stated_keys(rule: Rule, values: Mapping[str, yaml.Node]) -> Rule:
    use = _text(values.get("use_for_time_limit"), "use_for_time_limit").lower()
    if use not in ("", "true", "false", "lower", "upper"):
        message = f"use_for_time_limit must be true, false, lower or upper, not '{use}'."
        raise _BadEntry(values["use_for_time_limit"], message)
    permitted, required = (_verdicts(values.get(key), key) for key in ("permitted", "required"))
    if permitted and required and not set(permitted) & set(required):
        raise _BadEntry(
            values["required"], "no required verdict is permitted. Add one to `permitted`."
        )
    return replace(
        rule,
        permitted=permitted,
        required=required,
        score=_score(values["score"]) if "score" in values else None,
        message=_text(values.get("message"), "message"),
        use_for_time_limit=use,
    )


def _mapping(node: yaml.Node, key: str) -> dict[str, yaml.Node]:
    if is_empty(node):
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise _BadEntry(
            node, f"'{key}' must hold keys, such as {{score: 40}} or {{permitted: [AC]}}."
        )
    values: dict[str, yaml.Node] = {}
    for name, value in node.value:
        if not isinstance(name, yaml.ScalarNode):
            raise _BadEntry(name, "a key that starts with { or [ needs quotes around it.")
        if name.value in values:
            raise _BadEntry(name, f"the key '{name.value}' stands twice. Keep one.")
        values[name.value] = value
    return values


def _text(node: yaml.Node | None, key: str) -> str:
    if node is None or is_empty(node):
        return ""
    if not isinstance(node, yaml.ScalarNode):
        raise _BadEntry(node, f"{key} must be text, not a list or a mapping.")
    return str(node.value)


def _words(node: yaml.Node, key: str) -> list[str]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return [_text(item, f"each value of {key}") for item in items]


def _verdicts(node: yaml.Node | None, key: str) -> tuple[Verdict, ...]:
    if node is None:
        return ()
    words = " ".join(_words(node, key)).replace(",", " ").upper().split()
    for word in words or [""]:
        if word not in _VERDICTS:
            raise _BadEntry(node, f"{key} takes a list of AC, WA, TLE and RTE, not '{word}'.")
    return tuple(dict.fromkeys(verdict for word in words for verdict in _VERDICTS[word]))


def _score(node: yaml.Node) -> tuple[float, float]:
    try:
        ends = list(map(float, _words(node, "score")))
    except ValueError:
        ends = []
    if not (0 < len(ends) <= 2 and 0 <= ends[0] <= ends[-1] and math.isfinite(ends[0])):
        raise _BadEntry(node, "score must be a number, 0 or more, or [LOWEST, HIGHEST].")
    return ends[0], ends[-1]
