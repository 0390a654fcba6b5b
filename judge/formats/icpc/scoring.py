"""Turn the tree of folders in an ICPC package's `data/` into a flat list of groups with points.

If flat groups cannot give the scores that the format defines, the package is refused.
"""

from types import MappingProxyType

from msgspec import Struct
from msgspec.structs import replace

from judge.formats.icpc.config import Config
from judge.formats.icpc.data import DataFolder, with_score_rule
from judge.formats.icpc.legacy_scoring import legacy_groups
from judge.model.problem import FULL_SCORE, Group, ScoreRule, Scoring
from judge.model.result import exceeds

_LEGACY_KEYS = frozenset({"accept_score", "grader_flags", "on_reject", "range", "grading"})

_AGGREGATIONS: MappingProxyType[str, Scoring] = MappingProxyType(
    {"pass-fail": "all", "sum": "cases", "min": "least"}
)


class _Declared(Struct, frozen=True):
    """What a folder's own settings state about its score. None means that it is not stated."""

    points: float | None = None
    scoring: Scoring | None = None
    requires: tuple[str, ...] = ()


def pass_fail_groups(root: DataFolder) -> list[Group]:
    """Return the groups of a problem without scores. It earns points only if every case passes."""
    samples, secret = root.sample_groups(), root.secret_cases()
    if not secret:
        return samples
    return [*samples, Group("secret", secret, FULL_SCORE, requires=tuple(g.name for g in samples))]


def scored_groups(root: DataFolder, *, is_legacy: bool, validator_scores: bool) -> list[Group]:
    """Return the groups of a scoring problem, by the legacy rules if it uses their keys."""
    if is_legacy or any(_LEGACY_KEYS & folder.own.values.keys() for folder in root.walk()):
        return legacy_groups(root, is_legacy=is_legacy, validator_scores=validator_scores)
    return [
        group if group.is_sample else _with_checker_limit(group) for group in _declared_groups(root)
    ]


def _with_checker_limit(group: Group) -> Group:
    """Tell each case of the group the most points that the checker may give it."""
    if group.scoring == "all":
        return with_score_rule(group, ScoreRule(is_allowed=False))
    sharers = len(group.cases) if group.scoring == "cases" else 1
    return with_score_rule(group, ScoreRule(max_points=group.points / sharers))


def _declared_groups(root: DataFolder) -> list[Group]:
    """Return the groups by the rules of the 2023-07 and 2025-09 versions."""
    samples, cases = root.sample_groups(), root.secret_cases()
    secret = next((folder for folder in root.walk() if folder.name == "secret"), root)
    declared = _declared(secret.own)
    total = FULL_SCORE if declared.points is None else declared.points
    if not cases:
        return samples
    subgroups = _subfolders_with_settings(secret)
    if not subgroups or declared.scoring == "all":
        group = secret.as_group(cases, total, declared.scoring or "cases")
        return [*samples, replace(group, requires=declared.requires)]
    cases_in_subgroups = [case for folder in subgroups for case in folder.cases()]
    if declared.scoring == "least" or len(cases_in_subgroups) != len(cases):
        raise secret.own.unsupported("`min` over groups, or cases beside groups, in data/secret")
    share = _share_of_unstated(subgroups, total, secret.own)
    groups = samples
    for folder in subgroups:
        group = _subgroup(folder, share, groups)
        groups.append(replace(group, requires=declared.requires + group.requires))
    return groups


def _subfolders_with_settings(folder: DataFolder) -> list[DataFolder]:
    """Return the subfolders that have a settings file, which makes each a group of its own."""
    subfolders = (child for child in folder.children if isinstance(child, DataFolder))
    return [subfolder for subfolder in subfolders if subfolder.own.path.exists()]


def _share_of_unstated(subgroups: list[DataFolder], total: float, parent: Config) -> float:
    """Return the points of a group that states none: an equal share of what the others leave."""
    points = [_declared(folder.own).points for folder in subgroups]
    stated = sum(one or 0 for one in points)
    if exceeds(stated, total):
        raise parent.unsupported(f"groups worth {stated:g} under a max_score of {total:g}")
    return max(total - stated, 0) / max(points.count(None), 1)


def _subgroup(folder: DataFolder, default_points: float, earlier: list[Group]) -> Group:
    """Return the group for one folder of `data/secret`. It may require only `earlier` groups."""
    for inner in folder.walk():
        if inner is not folder and _declared(inner.own) != _Declared():
            raise folder.own.unsupported("scored groups inside a scored group")
    declared = _declared(folder.own)
    if unknown := set(declared.requires) - {group.name for group in earlier}:
        raise folder.own.unsupported(f"requiring {unknown.pop()}, which is no earlier group")
    points = default_points if declared.points is None else declared.points
    group = folder.as_group(tuple(folder.cases()), points, declared.scoring or "all")
    return replace(group, requires=declared.requires)


def _declared(config: Config) -> _Declared:
    """Read a folder's scoring keys, as either 2025-09 or the 2023-07 draft spells them."""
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
    aggregation = " ".join(config.words("score_aggregation"))
    if aggregation and aggregation not in _AGGREGATIONS:
        raise config.unsupported(f"the score aggregation '{aggregation}'")
    required = tuple(name.removeprefix("secret/") for name in config.words("require_pass"))
    return _Declared(config.number("max_score"), _AGGREGATIONS.get(aggregation), required)
