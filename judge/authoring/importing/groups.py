"""Convert Polygon's groups and points into judge's groups, so that every score stays the same."""

import math
from collections.abc import Iterator, Sequence
from graphlib import CycleError
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.importing.context import some_of
from judge.authoring.safe_names import SafeNames
from judge.errors import UsageError
from judge.formats.cases import SAMPLE, SECRET
from judge.formats.own.requirements import required_order
from judge.formats.polygon.package import Test, TestGroup
from judge.formats.polygon.testset import MAX_GROUPS
from judge.model.problem import FULL_SCORE


class ImportedGroup(Struct, frozen=True):
    """A group of the new problem, with the package's tests that belong to it."""

    name: str
    origin: str
    """Polygon's name for this group, or for the group that it is a part of."""
    tests: tuple[Test, ...]
    points: float = 0.0
    is_by_cases: bool = False
    requires: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        return self.name if self.name in (SAMPLE, SECRET) else f"{SECRET}/{self.name}"


def convert_groups(
    tests: Sequence[Test], stated: Sequence[TestGroup], notes: list[str]
) -> list[ImportedGroup]:
    """Return the new problem's groups, and add to `notes` what differs from Polygon.

    Samples earn nothing in judge, so a sample that counts in Polygon also stays in its group.
    """
    groups = _sample_groups(tests)
    samples = groups[0].tests if groups else ()
    names = SafeNames([SAMPLE, SECRET])
    required = set(chain.from_iterable(group.dependencies for group in stated))
    new_names: dict[str, tuple[str, ...]] = {}
    for group in _in_order(stated):
        own = tuple(test for test in tests if test.group == group.name)
        points = _points_of(group, own, notes)
        requires = _renamed(group.dependencies, new_names)
        if own and own == samples and not (points or requires):
            new_names[group.name] = (SAMPLE,)
            continue
        if group.name not in required:
            own = _without_idle_samples(group, own, points)
        parts = [replace(part, requires=requires) for part in _parts(group, own, points, names)]
        _check_parts(group, parts, len(groups), notes)
        groups += parts
        new_names[group.name] = tuple(part.name for part in parts) or requires
    return _with_points(groups, notes)


def _sample_groups(tests: Sequence[Test]) -> list[ImportedGroup]:
    """Return a list with the group of samples, or an empty list if no test is a sample."""
    samples = tuple(test for test in tests if test.is_sample)
    if not samples:
        return []
    origins = {test.group for test in samples}
    return [ImportedGroup(SAMPLE, origins.pop() if len(origins) == 1 else "", samples)]


def _renamed(names: Sequence[str], new_names: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(new for old in names for new in new_names[old]))


def _without_idle_samples(
    group: TestGroup, tests: tuple[Test, ...], points: float
) -> tuple[Test, ...]:
    """Return the group's tests, without the samples that cannot affect its points."""
    all_count = points and (group.is_complete or not any(test.points for test in tests))
    if all_count:
        return tests
    return tuple(test for test in tests if test.points or not test.is_sample)


def _check_parts(
    group: TestGroup, parts: list[ImportedGroup], groups_before: int, notes: list[str]
) -> None:
    """Add a note if the group was split. Raise UsageError if there would be too many groups."""
    if groups_before + len(parts) > MAX_GROUPS:
        raise UsageError(f"its groups and points would make over {MAX_GROUPS} groups. Join some.")
    if len(parts) > 1:
        called = f"group {group.name}" if group.name else "the problem"
        notes.append(
            f"the tests of {called} differ in points, so they form the groups "
            + some_of(part.name for part in parts)
        )


def _in_order(groups: Sequence[TestGroup]) -> list[TestGroup]:
    """Sort the groups so that each comes after those that it depends on."""
    by_name = {group.name: group for group in groups}
    try:
        names = required_order({group.name: group.dependencies for group in groups})
    except CycleError as error:
        raise UsageError(
            f"the groups {some_of(error.args[1])} depend on each other in a circle. Break it."
        ) from None
    return [by_name[name] for name in names]


def _points_of(group: TestGroup, tests: Sequence[Test], notes: list[str]) -> float:
    total = _sum(tests)
    if group.points and not tests:
        notes.append(f"group {group.name} has no tests, so nobody earns its points")
    elif group.points and total and not math.isclose(group.points, total):
        notes.append(
            f"group {group.name} states {group.points:g} points and its tests {total:g}: the "
            f"{'first' if group.is_complete else 'second'} count"
        )
    if group.is_complete:
        return group.points or total
    return total or group.points or 0.0


def _sum(tests: Sequence[Test]) -> float:
    return round(math.fsum(test.points or 0 for test in tests), 9)


def _parts(
    group: TestGroup, tests: tuple[Test, ...], points: float, names: SafeNames
) -> Iterator[ImportedGroup]:
    """Split a group by its tests' points, as judge gives all cases of a group equal points."""
    by_points: dict[float, list[Test]] = {}
    for test in tests:
        own_points = test.points or 0
        by_points.setdefault(0 if group.is_complete else own_points, []).append(test)
    if len(by_points) == 1:
        name = names.for_folder(group.name, "group") if group.name else SECRET
        yield ImportedGroup(name, group.name, tests, points, bool(points) and not group.is_complete)
        return
    for each, some in by_points.items():
        name = names.for_folder(f"{group.name[:30] or 'tests'}-{each:g}pt", "group")
        yield ImportedGroup(name, group.name, tuple(some), _sum(some), is_by_cases=bool(each))


def _with_points(groups: list[ImportedGroup], notes: list[str]) -> list[ImportedGroup]:
    """If no group has points, give the full score to the last one, and have it require the rest."""
    if any(group.points for group in groups):
        return groups
    if len(groups) > 2:
        notes.append(f"it has no points, so group {groups[-1].name} earns 100 if all groups pass")
    if groups[-1].name == SAMPLE:
        groups = [*groups, replace(groups[-1], name=SECRET)]
    *others, last = groups
    return [*others, replace(last, points=FULL_SCORE, requires=tuple(g.name for g in others))]
