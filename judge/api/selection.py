"""Select the cases that the options `--sample` and `--case` ask for."""

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.model.problem import Group, Problem


def select_groups(problem: Problem, *, samples: bool, case: str | None) -> tuple[Group, ...]:
    """Return the groups to run. A group that is run only in part earns no points."""
    groups = tuple(group for group in problem.groups if group.is_sample or not samples)
    if not groups:
        raise UsageError(f"{problem.folder} has no samples in data/sample/. Leave out --sample.")
    if case is None:
        return groups
    pairs = [(group, known) for group in groups for known in group.cases]
    matches = [pair for pair in pairs if pair[1].name == case] or [
        pair for pair in pairs if f"/{pair[1].name}".endswith(f"/{case.removesuffix('.in')}")
    ]
    if not matches:
        if whole := tuple(group for group in groups if group.name == case.rstrip("/")):
            return whole
        advice = suggestion(case, (known.name for _, known in pairs))
        raise UsageError(f"{problem.name} has no case '{case}'. {advice}")
    if len(matches) > 1:
        names = " or ".join(known.name for _, known in matches[:5])
        raise UsageError(f"--case {case} could be {names}. Give the whole name.")
    group, known = matches[0]
    return (group if len(group.cases) == 1 else replace(group, cases=(known,), points=0.0),)
