"""Sort a problem's cases into groups by their folders, and give each group its points."""

import math
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.formats.cases import SAMPLE, SECRET, group_name
from judge.formats.settings import GroupSettings, ProblemSettings
from judge.model.problem import FULL_SCORE, Case, Group, Scoring


def read_groups(cases: list[Case], settings: ProblemSettings, path: Path) -> tuple[Group, ...]:
    """Return the samples, then the groups in the order of `problem.yaml`, then the others.

    A group that requires another is moved after it. `path` names the settings file in errors.
    """
    found: dict[str, list[Case]] = {name: [] for name, one in settings.groups.items() if one.tests}
    for case in cases:
        found.setdefault(group_name(case.name), []).append(case)
    _check_stated_groups(settings, found, path)
    names = [name for name in dict.fromkeys([SAMPLE, *settings.groups, *found]) if name in found]
    stated = {name: settings.groups.get(name, GroupSettings()) for name in names}
    stated = {name: _with_case_points(group, found[name]) for name, group in stated.items()}
    # Cases that a student adds to a handout earn nothing.
    points = _points(stated, total=0 if settings.hidden_groups else FULL_SCORE)
    groups = tuple(
        Group(
            name,
            tuple(found[name]),
            points=points[name],
            scoring=_scoring(name, group, settings),
            is_sample=name == SAMPLE,
            requires=tuple(dict.fromkeys(one.removeprefix(f"{SECRET}/") for one in group.requires)),
            hint=" ".join(group.hint.split()),
        )
        for name, group in stated.items()
    )
    for group in groups:
        if not stated[group.name].tests:  # it is checked when its tests are listed
            require_fitting_points(group, path)
    if not any(group.requires for group in groups):
        return groups
    from judge.formats.own.requirements import in_required_order

    return in_required_order(groups, path)


def require_fitting_points(group: Group, path: Path) -> None:
    """Raise UsageError if a case would not be worth the points that the setter wrote for it."""
    written = [case for case in group.cases if case.is_written or case.settings_file]
    if all(case.points is None for case in written):
        return
    for case, worth in zip(group.cases, group.case_points, strict=True):
        if case.points is not None and not math.isclose(case.points, worth):
            total = math.fsum(one.points or 0 for one in group.cases)
            raise UsageError(
                f"{path}: the cases of {group.name} state {total:g} points, but the group is worth "
                f"{group.points:g}. Correct them, or groups.{group.name}.points."
            )


def _check_stated_groups(
    settings: ProblemSettings, found: dict[str, list[Case]], path: Path
) -> None:
    for name, group in settings.groups.items():
        if name not in found:
            advice = "Run judge generate." if group.generate else suggestion(name, found)
            raise UsageError(f"{path}: groups.{name} has no cases in data/secret/{name}/. {advice}")
        if name == SAMPLE and group.points:
            raise UsageError(f"{path}: samples earn no points. Remove groups.{SAMPLE}.points.")


def _with_case_points(group: GroupSettings, cases: list[Case]) -> GroupSettings:
    """If cases state points, they earn them one by one, and may add up to the group's points."""
    stated = [case.points for case in cases if case.points is not None]
    if not stated:
        return group
    if group.points is None and len(stated) == len(cases) and not group.tests:
        group = replace(group, points=math.fsum(stated))
    return replace(group, scoring=group.scoring or "cases")


def _points(groups: dict[str, GroupSettings], total: float) -> dict[str, float]:
    """Return each group's points. Groups that state none share what is left of `total`."""
    points = {name: group.points or 0.0 for name, group in groups.items()}
    left = max(total - sum(points.values()), 0)
    unstated = [name for name, group in groups.items() if name != SAMPLE and group.points is None]
    for name in unstated:
        points[name] = left / len(unstated)
    return points


def _scoring(name: str, group: GroupSettings, settings: ProblemSettings) -> Scoring:
    if name != SAMPLE and (group.scoring or settings.scoring) == "cases":
        return "cases"
    return "all"
