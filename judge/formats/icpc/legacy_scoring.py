"""The legacy format's default grader, as groups with points."""

import math

from msgspec import Struct
from msgspec.structs import replace

from judge.formats.icpc.config import Config
from judge.formats.icpc.data import Node
from judge.formats.icpc.groups import group_of, split_samples, with_score_rule
from judge.model.problem import Case, Group, ScoreRule, Scoring
from judge.model.result import exceeds


def legacy_groups(root: Node, *, is_legacy: bool, validator_scores: bool) -> list[Group]:
    groups = _Grader(is_legacy, validator_scores).groups(root)
    if any(group.points == math.inf for group in groups):
        raise root.own.unsupported("scores from the validator without a finite `range`")
    return groups


class _Grader(Struct, frozen=True):
    is_legacy: bool
    """A later draft may use these keys too, and its validator needs no leave to give scores."""
    validator_scores: bool

    def groups(self, node: Node) -> list[Group]:
        config, ignored = node.inherited, []
        if config.words("grading") == ("custom",):
            raise config.unsupported("custom graders")
        if config.number("reject_score"):
            raise config.unsupported("a reject_score other than 0")
        if config.words("on_reject") not in ((), ("break",), ("continue",)):
            raise config.unsupported(f"on_reject: {config.values['on_reject']}")
        if "ignore_sample" in config.words("grader_flags") and not node.name:
            ignored = split_samples(node)[0]
            node = replace(node, children=[c for c in node.children if c.name != "sample"])
        groups, top = self._aggregated(node) if node.children else [], _top_of_range(config)
        if self.validator_scores and top < math.inf:
            return [*ignored, *_within_range(groups, node.name, top)]
        if not self.validator_scores and exceeds(total := sum(g.points for g in groups), top):
            raise config.unsupported(f"a full score of {total:g} in a `range` up to {top:g}")
        return [*ignored, *groups]

    def _aggregated(self, node: Node) -> list[Group]:
        config, children = node.inherited, node.children
        flags = reversed(config.words("grader_flags"))
        mode = next((flag for flag in flags if flag in ("sum", "avg", "min", "max")), "sum")
        breaks = config.words("on_reject") != ("continue",)
        if all(isinstance(child, Case) for child in children):
            return [self._leaf(node, mode, breaks)]
        if any(isinstance(child, Case) for child in children) and mode != "min":
            raise config.unsupported(f"cases beside groups under the grader flag {mode}")
        parts = [
            self.groups(child)
            if isinstance(child, Node)
            else [self._leaf(replace(node, children=[child]), mode, breaks)]
            for child in children
        ]
        groups = [group for part in parts for group in part]
        if len(parts) == 1:
            return groups
        if mode == "min":
            if any(len(part) > 1 or part[0].scoring != "least" for part in parts):
                raise config.unsupported("`min` over groups that are themselves sums")
            cases = tuple(case for group in groups for case in group.cases)
            return [group_of(node, cases, min(group.points for group in groups), "least")]
        if mode == "max" or (mode == "avg" and breaks):
            raise config.unsupported(f"the grader flag {mode} over these groups")
        return _summed(children, parts, 1 / len(parts) if mode == "avg" else 1, breaks)

    def _leaf(self, node: Node, mode: str, breaks: bool) -> Group:
        config, cases = node.inherited, tuple(node.cases())
        if len(cases) == 1:
            mode = "min"
        if mode == "max" or (mode == "avg" and breaks):
            raise config.unsupported(f"the grader flag {mode} over these cases")
        each = config.number("accept_score", 1.0)
        if self.validator_scores:
            points, rule = _top_of_range(config), ScoreRule(default_points=each)
        else:
            points = each * (len(cases) if mode == "sum" else 1)
            rule = ScoreRule(is_allowed=False) if self.is_legacy else ScoreRule(max_points=each)
        scoring: Scoring = "least" if mode == "min" else "prefix" if breaks else "cases"
        group = with_score_rule(group_of(node, cases, points, scoring), rule)
        return replace(group, scale=1 / len(cases) if mode == "avg" else 1)


def _top_of_range(config: Config) -> float:
    top = (config.words("range") or ("inf",))[-1]
    return math.inf if "inf" in top else float(Config(config.path, {"range": top}).number("range"))


def _within_range(groups: list[Group], folder: str, top: float) -> list[Group]:
    """A range bounds its folder's total, and is not a prize for each group that inherits it.

    The groups that it alone bounds share what the others leave, by their numbers of cases. That
    sets the maximum that is shown for them, and never what they earn.
    """
    points = [group.points for group in groups]
    if sum(points) > top:
        left = top - sum(most for most in points if most < top)
        loose = [group for group in groups if group.points >= top]
        sharers = [group for group in loose if not group.is_sample] or loose
        if sharers and left >= 0:
            each = left / sum(len(group.cases) for group in sharers)
            points = [
                each * len(g.cases) if g in sharers else 0.0 if g in loose else g.points
                for g in groups
            ]
        else:
            points = [min(most, top) for most in points]
            points = [most * top / sum(points) for most in points]
    return [
        replace(group, points=most, ranges=(*group.ranges, (f"data/{folder}", top)))
        for group, most in zip(groups, points, strict=True)
    ]


def _summed(
    children: list[Case | Node], parts: list[list[Group]], scale: float, breaks: bool
) -> list[Group]:
    """Under `on_reject: break`, a group that is rejected ends the scoring of those after it."""
    groups: list[Group] = []
    gates: tuple[str, ...] = ()
    for child, part in zip(children, parts, strict=True):
        groups += (replace(_scaled(g, scale), requires=gates + g.requires) for g in part)
        inner = [node.inherited for node in child.nodes()] if isinstance(child, Node) else []
        if not breaks or child is children[-1] or "always_accept" in inner[0].words("grader_flags"):
            continue
        for config in inner if sum(len(group.cases) for group in part) > 1 else ():
            if {"accept_if_any_accepted", "always_accept"} & set(config.words("grader_flags")):
                raise config.unsupported("on_reject: break after a group that may fail in part")
        gates += tuple(group.name for group in part)
    return groups


def _scaled(group: Group, scale: float) -> Group:
    ranges = tuple((folder, top * scale) for folder, top in group.ranges)
    return replace(group, points=group.points * scale, scale=group.scale * scale, ranges=ranges)
