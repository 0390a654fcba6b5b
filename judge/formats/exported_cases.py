"""Choose the cases that go into an export of a problem, and check the export afterwards.

An export must hold exactly the cases that `judge run` judges, with answers that are up to date.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from judge.errors import UsageError
from judge.formats.cases import file_digest
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.own.manifest import staleness
from judge.model.problem import Case, Problem


def exported_cases(problem: Problem, *, only_samples: bool = False) -> list[Case]:
    """Return the cases to export. Raise UsageError if the data is stale or incomplete.

    A warning is not enough: where the export is used, nobody can generate the data again.
    """
    refuse_ignored(problem.ignored_judges)
    if stale := staleness(problem, for_export=True):
        raise UsageError(stale[0])
    present, name = {case.name for case in problem.cases}, problem.name
    if missing := [recipe.name for recipe in problem.authoring.plan if recipe.name not in present]:
        raise UsageError(f"{name} lacks {missing[0]} of its plan. Run: judge generate {name}")
    groups = (group for group in problem.groups if group.is_sample or not only_samples)
    return [case for group in groups for case in group.cases]


def require_distinct_names(problems: Sequence[Problem]) -> None:
    """Raise UsageError if two problems have the same name, as their cases would share a folder."""
    seen: dict[str, Problem] = {}
    for problem in problems:
        if (first := seen.setdefault(problem.name.casefold(), problem)) is not problem:
            raise UsageError(f"{first.folder} and {problem.folder} have one name. Rename one.")


def require_same_cases(cases: Sequence[Case], copy: Problem, *, may_repeat: bool = False) -> None:
    """Raise UsageError unless `copy`, the export as judge reads it back, has exactly `cases`.

    Cases are compared by content, not by name. If `may_repeat`, the copy may hold a case twice.
    """
    wanted, found = _contents(cases), _contents(copy.cases)
    lost = Counter(wanted) - Counter(found)
    gained = set(found) - set(wanted) if may_repeat else Counter(found) - Counter(wanted)
    if lost:
        difference = f"lack the case {cases[wanted.index(next(iter(lost)))].name}"
    elif gained:
        difference = f"gain the case {copy.cases[found.index(next(iter(gained)))].name}"
    else:
        return
    raise UsageError(
        f"the export of {copy.name} would {difference}, so it was not written. Keep each case as "
        "plain files in the problem's data folder."
    )


def _contents(cases: Iterable[Case]) -> list[Hashable]:
    """Return what identifies each case: what it gives to a program, and what it expects."""
    return [
        (
            tuple(file_digest(path, raw=raw) for path, raw in case.data_files),
            tuple(file.name for file in (*case.files, *case.output_files)),
            case.arguments,
            case.test,
            case.exit_code or 0,
        )
        for case in cases
    ]
