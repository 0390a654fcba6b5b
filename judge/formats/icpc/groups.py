"""A package's folders as groups, for every way of scoring them."""

from msgspec.structs import replace

from judge.formats.icpc.data import Node
from judge.model.problem import Case, Group, ScoreRule, Scoring


def split_samples(root: Node) -> tuple[list[Group], tuple[Case, ...]]:
    samples = tuple(case for case in root.cases() if case.name.startswith("sample/"))
    secret = tuple(case for case in root.cases() if not case.name.startswith("sample/"))
    return [Group("sample", samples, is_sample=True)] if samples else [], secret


def group_of(node: Node, cases: tuple[Case, ...], points: float, scoring: Scoring) -> Group:
    is_sample = node.name.partition("/")[0] == "sample"
    return Group(node.name.removeprefix("secret/") or "secret", cases, points, scoring, is_sample)


def with_score_rule(group: Group, rule: ScoreRule) -> Group:
    return replace(group, cases=tuple(replace(case, score_rule=rule) for case in group.cases))
