"""Check and order groups by `requires`, which makes a group earn nothing unless others pass."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from judge.errors import UsageError, suggestion
from judge.model.problem import Group


def in_required_order(groups: Sequence[Group], path: Path) -> tuple[Group, ...]:
    """Return the groups in their order, but with each after the groups that it requires.

    Scores are worked out in this order. Raise UsageError for an unknown group or a circle.
    """
    by_name = {group.name: group for group in groups}
    for group in groups:
        key = f"{path}: groups.{group.name}.requires"
        if group.is_sample and group.requires:
            raise UsageError(f"{key} has no effect, as samples earn no points. Remove it.")
        for name in group.requires:
            if name not in by_name:
                advice = "Write several as [a, b]." if "," in name else suggestion(name, by_name)
                raise UsageError(f"{key} names '{name}', which is no group. {advice}")
    try:
        names = required_order({group.name: group.requires for group in groups})
    except CycleError as error:
        circle = " requires ".join(reversed(error.args[1]))
        raise UsageError(f"{path}: `requires` goes in a circle: {circle}. Remove one.") from None
    return tuple(by_name[name] for name in names)


def required_order(requires: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the keys in their order, but with each after the keys that it requires.

    Raise `graphlib.CycleError` if they require each other in a circle.
    """
    TopologicalSorter(requires).prepare()
    ordered = []
    wanted = list(reversed(list(requires)))  # a stack, with the next key on top
    left = set(requires)
    while wanted:
        if wanted[-1] not in left:
            wanted.pop()
        elif earlier := [name for name in requires[wanted[-1]] if name in left]:
            wanted += reversed(earlier)
        else:
            ordered.append(wanted.pop())
            left.remove(ordered[-1])
    return ordered


def all_required(group: Group, groups: Sequence[Group]) -> list[Group]:
    """Return the groups that `group` requires, directly or through others.

    `groups` must be in a problem's order, where each requires only earlier ones.
    """
    names = set(group.requires)
    for other in reversed(groups):
        if other.name in names:
            names.update(other.requires)
    return [other for other in groups if other.name in names]
