"""Flatten a package's tree of test groups into groups with points.

A tree that cannot be put that way is refused by name rather than scored differently.
"""

import math

from msgspec.structs import replace

from judge.formats.icpc.config import Config
from judge.formats.icpc.data import Node
from judge.model import Case, Group, Scoring

_FULL_SCORE = 100.0
_LEGACY_KEYS = frozenset({"accept_score", "grader_flags", "on_reject", "range", "grading"})


def pass_fail_groups(root: Node) -> list[Group]:
    samples, secret = _split(root)
    if not secret:
        return samples
    return [*samples, Group("secret", secret, _FULL_SCORE, requires=tuple(g.name for g in samples))]


def scored_groups(root: Node, *, is_legacy: bool, validator_scores: bool) -> list[Group]:
    if is_legacy or any(_LEGACY_KEYS & node.own.values.keys() for node in root.nodes()):
        return _legacy(root, validator_scores)
    return _current(root)


def _split(root: Node) -> tuple[list[Group], tuple[Case, ...]]:
    samples = tuple(case for case in root.cases() if case.name.startswith("sample/"))
    secret = tuple(case for case in root.cases() if not case.name.startswith("sample/"))
    return [Group("sample", samples, is_sample=True)] if samples else [], secret


def _group(node: Node, cases: tuple[Case, ...], points: float, scoring: Scoring) -> Group:
    is_sample = node.name.partition("/")[0] == "sample"
    return Group(node.name.removeprefix("secret/") or "secret", cases, points, scoring, is_sample)


def _current(root: Node) -> list[Group]:
    samples, cases = _split(root)
    secret = next((node for node in root.nodes() if node.name == "secret"), root)
    most, how, required = _declared(secret.own)
    most = _FULL_SCORE if most is None else most
    subgroups = [
        node for node in secret.children if isinstance(node, Node) and node.own.path.exists()
    ]
    if not subgroups or how == "all":
        return [*samples, replace(_group(secret, cases, most, how or "cases"), requires=required)]
    if how == "least" or sum(1 for node in subgroups for _ in node.cases()) != len(cases):
        raise secret.own.unsupported("`min` over groups, or cases beside groups, in data/secret")
    declared = [_declared(node.own) for node in subgroups]
    unstated = sum(points is None for points, _, _ in declared)
    share = max(most - sum(points or 0 for points, _, _ in declared), 0) / max(unstated, 1)
    groups = samples
    for node, (points, scoring, needs) in zip(subgroups, declared, strict=True):
        if any(
            _declared(inner.own) != (None, None, ()) for inner in node.nodes() if inner is not node
        ):
            raise node.own.unsupported("scored groups inside a scored group")
        if unknown := set(needs) - {group.name for group in groups}:
            raise node.own.unsupported(f"requiring {unknown.pop()}, which is no earlier group")
        group = _group(
            node, tuple(node.cases()), share if points is None else points, scoring or "all"
        )
        groups.append(replace(group, requires=required + needs))
    return groups


def _declared(config: Config) -> tuple[float | None, Scoring | None, tuple[str, ...]]:
    """(points, aggregation, required groups), as 2025-09 or the 2023-07 draft writes them."""
    draft = config.section("scoring").values
    renamed = {
        "max_score": draft.get("score", ""),
        "score_aggregation": draft.get("aggregation", ""),
        "require_pass": draft.get("require_pass") or draft.get("require-pass", ""),
    }
    config = config.under(Config(config.path, renamed))
    if config.values.get("max_score") == "unbounded":
        raise config.unsupported("unbounded scores")
    if "static_validation_score" in config.values:
        raise config.unsupported("static validation")
    kinds: dict[str, Scoring | None] = {
        "": None,
        "pass-fail": "all",
        "sum": "cases",
        "min": "least",
    }
    aggregation = " ".join(config.words("score_aggregation"))
    if aggregation not in kinds:
        raise config.unsupported(f"the score aggregation '{aggregation}'")
    required = tuple(name.removeprefix("secret/") for name in config.words("require_pass"))
    return config.number("max_score"), kinds[aggregation], required


def _legacy(node: Node, validator_scores: bool) -> list[Group]:
    config = node.inherited
    flags = config.words("grader_flags")
    if config.words("grading") == ("custom",):
        raise config.unsupported("custom graders")
    if config.number("reject_score"):
        raise config.unsupported("a reject_score other than 0")
    mode = next((flag for flag in reversed(flags) if flag in ("sum", "avg", "min", "max")), "sum")
    breaks = config.words("on_reject") != ("continue",)
    ignored, children = [], node.children
    if "ignore_sample" in flags and not node.name:
        ignored = _split(node)[0]
        children = [child for child in children if child.name != "sample"]
    if all(isinstance(child, Case) for child in children):
        return [*ignored, _legacy_leaf(node, mode, breaks, validator_scores)]
    if any(isinstance(child, Case) for child in children) and mode != "min":
        raise config.unsupported(f"cases beside groups under the grader flag {mode}")
    parts = [
        _legacy(
            child if isinstance(child, Node) else replace(node, children=[child]), validator_scores
        )
        for child in children
    ]
    groups = [group for part in parts for group in part]
    if len(parts) == 1:
        return [*ignored, *groups]
    if mode == "min":
        if any(len(part) > 1 or part[0].scoring != "least" for part in parts):
            raise config.unsupported("`min` over groups that are themselves sums")
        cases = tuple(case for group in groups for case in group.cases)
        return [*ignored, _group(node, cases, min(group.points for group in groups), "least")]
    if mode == "max" or (mode == "avg" and breaks):
        raise config.unsupported(f"the grader flag {mode} over these groups")
    scale = 1 / len(parts) if mode == "avg" else 1
    return [*ignored, *_summed(children, parts, scale, breaks)]


def _summed(
    children: list[Case | Node], parts: list[list[Group]], scale: float, breaks: bool
) -> list[Group]:
    """Under `on_reject: break`, a group that is rejected ends the scoring of those after it."""
    groups: list[Group] = []
    gates: tuple[str, ...] = ()
    for child, part in zip(children, parts, strict=True):
        groups += (
            replace(g, points=g.points * scale, scale=g.scale * scale, requires=gates + g.requires)
            for g in part
        )
        inner = [node.inherited for node in child.nodes()] if isinstance(child, Node) else []
        if not breaks or child is children[-1] or "always_accept" in inner[0].words("grader_flags"):
            continue
        for config in inner if sum(len(group.cases) for group in part) > 1 else ():
            if {"accept_if_any_accepted", "always_accept"} & set(config.words("grader_flags")):
                raise config.unsupported("on_reject: break after a group that may fail in part")
        gates += tuple(group.name for group in part)
    return groups


def _legacy_leaf(node: Node, mode: str, breaks: bool, validator_scores: bool) -> Group:
    config, cases = node.inherited, tuple(node.cases())
    if len(cases) == 1:
        mode = "min"
    if mode == "max" or (mode == "avg" and breaks):
        raise config.unsupported(f"the grader flag {mode} over these cases")
    points = config.number("accept_score", 1.0) * (len(cases) if mode == "sum" else 1)
    if validator_scores:
        top = (config.words("range") or ("inf",))[-1]
        points = math.inf if "inf" in top else Config(config.path, {"range": top}).number("range")
        if points == math.inf:
            raise config.unsupported("scores from the validator without a finite `range`")
    scoring: Scoring = "least" if mode == "min" else "prefix" if breaks else "cases"
    return replace(
        _group(node, cases, points, scoring), scale=1 / len(cases) if mode == "avg" else 1
    )
