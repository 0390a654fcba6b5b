"""Flatten a package's tree of test groups into groups with points.

A tree that cannot be put that way is refused by name rather than scored differently.
"""

from msgspec.structs import replace

from judge.formats.icpc.config import Config
from judge.formats.icpc.data import Node
from judge.formats.icpc.groups import group_of, split_samples, with_score_rule
from judge.formats.icpc.legacy_scoring import legacy_groups
from judge.model.problem import FULL_SCORE, Group, ScoreRule, Scoring
from judge.model.result import exceeds

_LEGACY_KEYS = frozenset({"accept_score", "grader_flags", "on_reject", "range", "grading"})


def pass_fail_groups(root: Node) -> list[Group]:
    samples, secret = split_samples(root)
    if not secret:
        return samples
    return [*samples, Group("secret", secret, FULL_SCORE, requires=tuple(g.name for g in samples))]


def scored_groups(root: Node, *, is_legacy: bool, validator_scores: bool) -> list[Group]:
    if is_legacy or any(_LEGACY_KEYS & node.own.values.keys() for node in root.nodes()):
        return legacy_groups(root, is_legacy=is_legacy, validator_scores=validator_scores)
    return [group if group.is_sample else _bounded(group) for group in _current(root)]


def _bounded(group: Group) -> Group:
    if group.scoring == "all":
        return with_score_rule(group, ScoreRule(is_allowed=False))
    sharers = len(group.cases) if group.scoring == "cases" else 1
    return with_score_rule(group, ScoreRule(max_points=group.points / sharers))


def _current(root: Node) -> list[Group]:
    samples, cases = split_samples(root)
    secret = next((node for node in root.nodes() if node.name == "secret"), root)
    most, how, required = _declared(secret.own)
    most = FULL_SCORE if most is None else most
    if not cases:
        return samples
    subgroups = [
        node for node in secret.children if isinstance(node, Node) and node.own.path.exists()
    ]
    if not subgroups or how == "all":
        return [*samples, replace(group_of(secret, cases, most, how or "cases"), requires=required)]
    if how == "least" or sum(1 for node in subgroups for _ in node.cases()) != len(cases):
        raise secret.own.unsupported("`min` over groups, or cases beside groups, in data/secret")
    declared = [_declared(node.own) for node in subgroups]
    unstated = sum(points is None for points, _, _ in declared)
    stated = sum(points or 0 for points, _, _ in declared)
    if exceeds(stated, most):
        raise secret.own.unsupported(f"groups worth {stated:g} under a max_score of {most:g}")
    share = max(most - stated, 0) / max(unstated, 1)
    groups = samples
    for node, (points, scoring, needs) in zip(subgroups, declared, strict=True):
        if any(
            _declared(inner.own) != (None, None, ()) for inner in node.nodes() if inner is not node
        ):
            raise node.own.unsupported("scored groups inside a scored group")
        if unknown := set(needs) - {group.name for group in groups}:
            raise node.own.unsupported(f"requiring {unknown.pop()}, which is no earlier group")
        group = group_of(
            node, tuple(node.cases()), share if points is None else points, scoring or "all"
        )
        groups.append(replace(group, requires=required + needs))
    return groups


def _declared(config: Config) -> tuple[float | None, Scoring | None, tuple[str, ...]]:
    """(points, aggregation, required groups), as 2025-09 or the 2023-07 draft writes them."""
    draft = config.section("scoring").values
    renamed = {
        "max_score": draft.get("score"),
        "score_aggregation": draft.get("aggregation"),
        "require_pass": draft.get("require_pass") or draft.get("require-pass"),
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
