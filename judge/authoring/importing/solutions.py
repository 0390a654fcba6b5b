"""Copy a package's solutions into the folders of their verdicts, and choose the reference."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.importing.context import ImportContext, Unrunnable, some_of
from judge.authoring.importing.groups import ImportedGroup
from judge.authoring.safe_names import SafeNames
from judge.formats.own import SET_ASIDE
from judge.formats.polygon.package import Solution
from judge.formats.samples import RULES_FILE
from judge.formats.yaml_text import as_yaml


class _TagMeaning(Struct, frozen=True):
    """The folder for a solution with a Polygon tag, and the verdicts it may or must get."""

    folder: str
    permitted: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    is_known_folder: bool = True
    """True if the folder's name implies these verdicts, so that no rule must state them."""


_FAILURES = ("WA", "TLE", "MLE", "RE")
_ACCEPTED = _TagMeaning("accepted", ("AC",))
_WRONG = _TagMeaning("wrong_answer", ("AC", "WA"), ("WA",))
_REJECTED = _TagMeaning("rejected", (), _FAILURES)
_TAGS = {
    "main": _ACCEPTED,
    "accepted": _ACCEPTED,
    "wrong-answer": _WRONG,
    "presentation-error": _WRONG,
    "time-limit-exceeded": _TagMeaning("time_limit_exceeded", ("AC", "TLE"), ("TLE",)),
    "memory-limit-exceeded": _TagMeaning("memory_limit_exceeded", ("AC", "MLE"), ("MLE",)),
    "runtime-error": _TagMeaning("run_time_error", ("AC", "RE"), ("RE",)),
    "rejected": _REJECTED,
    "failed": _REJECTED,
    "time-limit-exceeded-or-accepted": _TagMeaning(
        "accepted_or_slow", ("AC", "TLE"), is_known_folder=False
    ),
    "time-limit-exceeded-or-memory-limit-exceeded": _TagMeaning(
        "slow_or_out_of_memory", ("AC", "TLE", "MLE"), ("TLE", "MLE"), is_known_folder=False
    ),
}


def choose_reference(context: ImportContext) -> Path | None:
    """Copy the main solution as the reference, or an accepted one if the main one cannot run."""
    right = [one for one in context.package.solutions if _TAGS.get(one.tag) is _ACCEPTED]
    names, chosen, failure = SafeNames(), None, "there is no main solution"
    for solution in sorted(right, key=lambda one: one.tag != "main"):
        path = context.reference / names.for_file(solution.source.name)
        reason = _copy_and_build(context, solution, path)
        if not reason and solution.tag == "main":
            return path
        if not reason:
            chosen = path
            break
        path.unlink(missing_ok=True)
        if solution.tag == "main":
            failure = f"the main solution {solution.source.name} cannot run: {reason}"
    if not chosen:
        _require_answers(context, failure)
    outcome = f"{chosen.name} is the reference" if chosen else "there is no reference"
    context.notes.append(f"{outcome}, as {failure}")
    return chosen


def _copy_and_build(context: ImportContext, solution: Solution, path: Path) -> str | None:
    """Copy and compile the solution. Return the reason if it cannot run, or else None."""
    if reason := context.why_no_solution(solution.source):
        return reason
    context.copy(solution.source.path, path)
    return context.solution_failure(path)


def _require_answers(context: ImportContext, failure: str) -> None:
    """Raise UsageError if a test lacks an answer that it needs, as no reference can make one."""
    package = context.package
    lacking = [test.number for test in package.testset.tests if not test.answer]
    if lacking and (package.checker or not package.interactor):
        raise context.files.error(
            f"test {lacking[0]} has no answer, and {failure}. Download the full package."
        )


def file_solutions(context: ImportContext, groups: Sequence[ImportedGroup]) -> int:
    """Copy the solutions as sample submissions, and return how many were copied."""
    rules: dict[str, dict[str, object]] = {}
    left: dict[str, list[str]] = {}
    names, filed = SafeNames(), []
    for solution in context.package.solutions:
        source, meaning = solution.source, _meaning(solution)
        reason = context.why_no_solution(source)
        if reason or not meaning:
            left.setdefault(reason or f"its tag is '{solution.tag}'", []).append(source.name)
            context.set_aside(source)
            continue
        name = f"{meaning.folder}/{names.for_file(source.name)}"
        context.copy(source.path, context.submissions / name)
        filed.append(source)
        if not meaning.is_known_folder:
            rules[meaning.folder] = _rule(meaning)
        if of_groups := dict(_group_rules(context, solution, groups)):
            rules[name] = of_groups
    if rules:
        (context.submissions / RULES_FILE).write_bytes(as_yaml(rules))
    for why, some in left.items():
        kept = "" if why is Unrunnable.MISSING else f" (kept in {SET_ASIDE}/)"
        context.notes.append(f"no solution is judged where {why}: {some_of(some)}{kept}")
    if pypy := [source.name for source in filed if "pypy" in source.type]:
        context.notes.append(f"a first line of #!pypy3 runs these as Polygon did: {some_of(pypy)}")
    return len(filed)


def _meaning(solution: Solution) -> _TagMeaning | None:
    """Return the meaning of the solution's tag, widened if a group's tag allows more failures.

    A folder names the verdict of the first failed case. That case can be in a group whose tag
    allows other verdicts than the solution's own tag.
    """
    if not (own := _TAGS.get(solution.tag)):
        return None
    others = (_TAGS[tag] for _, tag in solution.group_tags if tag in _TAGS)
    wider = [one for one in others if not {*(one.permitted or _FAILURES)} <= {*own.permitted}]
    if not wider:
        return own
    return _REJECTED if any(one.required for one in (own, *wider)) else wider[0]


def _rule(meaning: _TagMeaning, *, is_whole: bool = True) -> dict[str, object]:
    """Return the entry for `submissions.yaml`. Unless `is_whole`, it requires no failure."""
    lists = {"permitted": meaning.permitted, "required": meaning.required if is_whole else ()}
    return {key: list(verdicts) for key, verdicts in lists.items() if verdicts}


def _group_rules(
    context: ImportContext, solution: Solution, groups: Sequence[ImportedGroup]
) -> Iterator[tuple[str, object]]:
    """Yield the rule for each group's folder on which the solution has a tag of its own.

    If a group was split into parts, the solution need not fail in any particular part.
    """
    for name, tag in solution.group_tags:
        parts, meaning = [group for group in groups if group.origin == name], _TAGS.get(tag)
        rule = _rule(meaning, is_whole=len(parts) == 1) if meaning else {}
        if parts and rule:
            yield from ((part.folder, dict(rule)) for part in parts)
        else:
            context.notes.append(f"{solution.source.name} is not held to '{tag}' on group {name}")
