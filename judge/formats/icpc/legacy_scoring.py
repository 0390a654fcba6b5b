"""Turn the scoring settings of a legacy ICPC package into groups with points.

In that version each folder of `data/` combines the scores of its children by `sum`, `avg`, `min` or
`max`. Under `on_reject: break`, the default, it stops at the first child that is rejected.
"""

import math

from msgspec import Struct
from msgspec.structs import replace

from judge.formats.icpc.config import Config
from judge.formats.icpc.data import DataFolder, with_score_rule
from judge.model.problem import Case, Group, ScoreRule, Scoring
from judge.model.result import exceeds


def legacy_groups(root: DataFolder, *, is_legacy: bool, validator_scores: bool) -> list[Group]:
    groups = _LegacyScorer(is_legacy, validator_scores).groups(root)
    if any(group.points == math.inf for group in groups):
        raise root.own.unsupported("scores from the validator without a finite `range`")
    return groups


class _LegacyScorer(Struct, frozen=True):
    is_legacy: bool
    """False for a later draft that uses these keys. Its validator may always give scores."""
    validator_scores: bool
    """True if the output validator gives each case its score."""

    def groups(self, folder: DataFolder) -> list[Group]:
        """Return the groups for this folder and all below it."""
        config = folder.inherited
        _refuse_unsupported(config)
        ignored = []
        if "ignore_sample" in config.words("grader_flags") and not folder.name:
            ignored = folder.sample_groups()
            folder = replace(folder, children=[c for c in folder.children if c.name != "sample"])
        groups = self._aggregated(folder) if folder.children else []
        top = _top_of_range(config)
        if self.validator_scores and top < math.inf:
            return [*ignored, *_within_range(groups, folder.name, top)]
        total = sum(group.points for group in groups)
        if not self.validator_scores and exceeds(total, top):
            raise config.unsupported(f"a full score of {total:g} in a `range` up to {top:g}")
        return [*ignored, *groups]

    def _aggregated(self, folder: DataFolder) -> list[Group]:
        """Return groups whose points add up as the folder combines its children's scores."""
        config, children = folder.inherited, folder.children
        mode, breaks = _mode(config), _breaks(config)
        if all(isinstance(child, Case) for child in children):
            return [self._group_of_cases(folder)]
        if any(isinstance(child, Case) for child in children) and mode != "min":
            raise config.unsupported(f"cases beside groups under the grader flag {mode}")
        parts = [self._groups_of_child(folder, child) for child in children]
        if len(parts) == 1:
            return parts[0]
        if mode == "min":
            return [_minimum(folder, parts)]
        if mode == "max" or (mode == "avg" and breaks):
            raise config.unsupported(f"the grader flag {mode} over these groups")
        return _summed(folder, parts, scale=1 / len(parts) if mode == "avg" else 1)

    def _groups_of_child(self, folder: DataFolder, child: Case | DataFolder) -> list[Group]:
        if isinstance(child, DataFolder):
            return self.groups(child)
        return [self._group_of_cases(replace(folder, children=[child]))]

    def _group_of_cases(self, folder: DataFolder) -> Group:
        """Return the group for a folder that holds only cases."""
        config, cases = folder.inherited, tuple(folder.cases())
        mode = "min" if len(cases) == 1 else _mode(config)
        breaks = _breaks(config)
        if mode == "max" or (mode == "avg" and breaks):
            raise config.unsupported(f"the grader flag {mode} over these cases")
        each = config.number("accept_score", 1.0)
        if self.validator_scores:
            points, rule = _top_of_range(config), ScoreRule(default_points=each)
        else:
            points = each * (len(cases) if mode == "sum" else 1)
            rule = ScoreRule(is_allowed=False) if self.is_legacy else ScoreRule(max_points=each)
        scoring: Scoring = "cases"
        if mode == "min":
            scoring = "least"
        elif breaks:
            scoring = "prefix"
        group = with_score_rule(folder.as_group(cases, points, scoring), rule)
        return replace(group, scale=1 / len(cases) if mode == "avg" else 1)


def _refuse_unsupported(config: Config) -> None:
    if config.words("grading") == ("custom",):
        raise config.unsupported("custom graders")
    if config.number("reject_score"):
        raise config.unsupported("a reject_score other than 0")
    if config.words("on_reject") not in ((), ("break",), ("continue",)):
        raise config.unsupported(f"on_reject: {config.values['on_reject']}")


def _mode(config: Config) -> str:
    """Return how a folder combines its children's scores. The last such grader flag wins."""
    for flag in reversed(config.words("grader_flags")):
        if flag in ("sum", "avg", "min", "max"):
            return flag
    return "sum"


def _breaks(config: Config) -> bool:
    """True if a folder stops scoring at its first child that is rejected."""
    return config.words("on_reject") != ("continue",)


def _minimum(folder: DataFolder, parts: list[list[Group]]) -> Group:
    """Join the groups of a folder's children into one that earns what its worst case earns."""
    if any(len(part) > 1 or part[0].scoring != "least" for part in parts):
        raise folder.inherited.unsupported("`min` over groups that are themselves sums")
    groups = [part[0] for part in parts]
    cases = tuple(case for group in groups for case in group.cases)
    return folder.as_group(cases, min(group.points for group in groups), "least")


def _top_of_range(config: Config) -> float:
    """Return the highest score that a folder's `range` allows, which may be infinite."""
    top = (config.words("range") or ("inf",))[-1]
    return math.inf if "inf" in top else float(Config(config.path, {"range": top}).number("range"))


def _within_range(groups: list[Group], folder: str, top: float) -> list[Group]:
    """Record that the groups of a folder may earn at most `top` together.

    A range limits the folder's total. It does not give the points of each group that inherits it.
    """
    points = [group.points for group in groups]
    if sum(points) > top:
        points = _points_within(groups, top)
    return [
        replace(group, points=most, ranges=(*group.ranges, (f"data/{folder}", top)))
        for group, most in zip(groups, points, strict=True)
    ]


def _points_within(groups: list[Group], top: float) -> list[float]:
    """Return a maximum for each group, so that they add up to `top`.

    Some groups have no maximum below `top`. They share the points that the others leave, in
    proportion to their numbers of cases. This sets the maximum that is shown for a group, and never
    what it earns.
    """
    left = top - sum(group.points for group in groups if group.points < top)
    unbounded = [group for group in groups if group.points >= top]
    sharers = [group for group in unbounded if not group.is_sample] or unbounded
    if not sharers or left < 0:
        return _scaled_to([min(group.points, top) for group in groups], top)
    per_case = left / sum(len(group.cases) for group in sharers)
    points = []
    for group in groups:
        if group in sharers:
            points.append(per_case * len(group.cases))
        else:
            points.append(0.0 if group in unbounded else group.points)
    return points


def _scaled_to(points: list[float], total: float) -> list[float]:
    return [one * total / sum(points) for one in points]


def _summed(folder: DataFolder, parts: list[list[Group]], scale: float) -> list[Group]:
    """Return the groups of all children, where `parts` has a list of groups for each child.

    Under `on_reject: break`, a rejected child ends the scoring, so later groups require it.
    """
    groups: list[Group] = []
    required: tuple[str, ...] = ()
    for child, part in zip(folder.children, parts, strict=True):
        for group in part:
            groups.append(replace(_scaled(group, scale), requires=required + group.requires))
        assert isinstance(child, DataFolder)  # a case may stand beside folders only under `min`
        is_last = child is folder.children[-1]
        if _breaks(folder.inherited) and not is_last and _can_be_rejected(child, part):
            required += tuple(group.name for group in part)
    return groups


def _can_be_rejected(folder: DataFolder, groups: list[Group]) -> bool:
    """True if any failed case rejects the folder, and False if none does.

    Raise UsageError if only some failures would, because `Group.requires` cannot express that.
    """
    if "always_accept" in folder.inherited.words("grader_flags"):
        return False
    if sum(len(group.cases) for group in groups) > 1:
        for inner in folder.walk():
            config = inner.inherited
            if {"accept_if_any_accepted", "always_accept"} & set(config.words("grader_flags")):
                raise config.unsupported("on_reject: break after a group that may fail in part")
    return True


def _scaled(group: Group, scale: float) -> Group:
    ranges = tuple((folder, top * scale) for folder, top in group.ranges)
    return replace(group, points=group.points * scale, scale=group.scale * scale, ranges=ranges)
