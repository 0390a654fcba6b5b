"""Say what a problem's settings add to its statement: its rules and its table of groups."""

from msgspec import Struct

from judge.authoring.statement.wording import Wording
from judge.model.problem import Problem
from judge.report.as_json import points


class GroupRow(Struct, frozen=True):
    """One row of the table of test groups that follows a statement."""

    name: str
    cases: int
    points: float | None
    requires: str
    is_hidden: bool


def group_rows(problem: Problem) -> list[GroupRow]:
    rows = []
    for group in problem.groups:
        requires = ", ".join(group.requires)
        rows.append(GroupRow(group.name, len(group.cases), points(group.points), requires, False))
    for hidden in problem.hidden_groups:
        requires = ", ".join(hidden.requires)
        rows.append(GroupRow(hidden.name, hidden.cases, points(hidden.points), requires, True))
    return rows


def rules_of(problem: Problem, wording: Wording) -> list[str]:
    """Return a sentence for each setting that changes how a solution must be written."""
    rules = (
        (problem.interactive, wording.interactive),
        (problem.driver, wording.driver),
        (problem.ignores_prompts, wording.prompts),
        (problem.forbidden, wording.forbidden.format(", ".join(problem.forbidden))),
    )
    return [rule for holds, rule in rules if holds]
