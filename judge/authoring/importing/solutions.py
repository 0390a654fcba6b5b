"""File the solutions under their verdicts, and choose the reference."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.importing.context import UNUSED, ImportContext
from judge.authoring.importing.groups import Group
from judge.authoring.importing.names import Names, some_of
from judge.formats.polygon.package import Solution
from judge.formats.samples import RULES_FILE
from judge.formats.yaml_text import as_yaml


class _Meaning(Struct, frozen=True):
    folder: str
    permitted: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    is_known_folder: bool = True


_FAILURES = ("WA", "TLE", "MLE", "RE")
_ACCEPTED = _Meaning("accepted", ("AC",))
_WRONG = _Meaning("wrong_answer", ("AC", "WA"), ("WA",))
_REJECTED = _Meaning("rejected", (), _FAILURES)
_TAGS = {
    "main": _ACCEPTED,
    "accepted": _ACCEPTED,
    "wrong-answer": _WRONG,
    "presentation-error": _WRONG,
    "time-limit-exceeded": _Meaning("time_limit_exceeded", ("AC", "TLE"), ("TLE",)),
    "memory-limit-exceeded": _Meaning("memory_limit_exceeded", ("AC", "MLE"), ("MLE",)),
    "runtime-error": _Meaning("run_time_error", ("AC", "RE"), ("RE",)),
    "rejected": _REJECTED,
    "failed": _REJECTED,
    "time-limit-exceeded-or-accepted": _Meaning("accepted_or_slow", ("AC", "TLE"), (), False),
    "time-limit-exceeded-or-memory-limit-exceeded": _Meaning(
        "slow_or_out_of_memory", ("AC", "TLE", "MLE"), ("TLE", "MLE"), False
    ),
}


def choose_reference(bench: ImportContext) -> Path | None:
    """The main solution; if that cannot run, an accepted one."""
    right = [one for one in bench.package.solutions if _TAGS.get(one.tag) is _ACCEPTED]
    names, chosen, failure = Names(), None, "there is no main solution"
    for solution in sorted(right, key=lambda one: one.tag != "main"):
        source = solution.source
        path = bench.reference / names.for_file(source.name)
        if not (why := bench.obstacle(source)):
            why = bench.build_failures({bench.copy(source.path, path): "reference"}).get(path)
        if not why and solution.tag == "main":
            return path
        if not why:
            chosen = path
            break
        path.unlink(missing_ok=True)
        if solution.tag == "main":
            failure = f"the main solution {source.name} cannot run: {why}"
    lacking = [test.number for test in bench.package.testset.tests if not test.answer]
    if lacking and not chosen and (bench.package.checker or not bench.package.interactor):
        raise bench.files.error(
            f"test {lacking[0]} has no answer, and {failure}. Download the full package."
        )
    outcome = f"{chosen.name} is the reference" if chosen else "there is no reference"
    bench.notes.append(f"{outcome}, as {failure}")
    return chosen


def file_solutions(bench: ImportContext, groups: Sequence[Group]) -> int:
    """Returns how many have become sample submissions."""
    rules: dict[str, dict[str, object]] = {}
    left: dict[str, list[str]] = {}
    names, filed = Names(), []
    for solution in bench.package.solutions:
        source, meaning = solution.source, _meaning(solution)
        if (why := bench.obstacle(source)) or not meaning:
            left.setdefault(why or f"its tag is '{solution.tag}'", []).append(source.name)
            bench.set_aside(source)
            continue
        name = f"{meaning.folder}/{names.for_file(source.name)}"
        bench.copy(source.path, bench.submissions / name)
        filed.append(source)
        if not meaning.is_known_folder:
            rules[meaning.folder] = _rule(meaning)
        if of_groups := dict(_group_rules(bench, solution, groups)):
            rules[name] = of_groups
    if rules:
        (bench.submissions / RULES_FILE).write_bytes(as_yaml(rules))
    for why, some in left.items():
        kept = f" (kept in {UNUSED}/)" * ("not in the package" not in why)
        bench.notes.append(f"no solution is judged where {why}: {some_of(some)}{kept}")
    if pypy := [source.name for source in filed if "pypy" in source.type]:
        bench.notes.append(f"a first line of #!pypy3 runs these as Polygon did: {some_of(pypy)}")
    return len(filed)


def _meaning(solution: Solution) -> _Meaning | None:
    """A folder goes by the first failure, which a group's own tag may let be another."""
    if not (own := _TAGS.get(solution.tag)):
        return None
    others = (_TAGS[tag] for _, tag in solution.group_tags if tag in _TAGS)
    wider = [one for one in others if not {*(one.permitted or _FAILURES)} <= {*own.permitted}]
    if not wider:
        return own
    return _REJECTED if any(one.required for one in (own, *wider)) else wider[0]


def _rule(meaning: _Meaning, *, is_whole: bool = True) -> dict[str, object]:
    lists = {"permitted": meaning.permitted, "required": meaning.required if is_whole else ()}
    return {key: list(verdicts) for key, verdicts in lists.items() if verdicts}


def _group_rules(
    bench: ImportContext, solution: Solution, groups: Sequence[Group]
) -> Iterator[tuple[str, object]]:
    """Of a group that was cut into parts, no one part has to fail."""
    for name, tag in solution.group_tags:
        parts, meaning = [group for group in groups if group.origin == name], _TAGS.get(tag)
        if rule := parts and meaning and _rule(meaning, is_whole=len(parts) == 1):
            yield from ((part.folder, dict(rule)) for part in parts)
        else:
            bench.notes.append(f"{solution.source.name} is not held to '{tag}' on group {name}")
