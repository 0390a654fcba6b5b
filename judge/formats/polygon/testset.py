"""Read a `<testset>` of a Polygon package's `problem.xml`: its limits, tests and groups."""

import re
import shlex
from xml.etree.ElementTree import Element

from judge.formats.polygon.descriptor import is_true, number
from judge.formats.polygon.files import DESCRIPTOR, PackageFiles
from judge.formats.polygon.package import Command, Test, TestGroup, Testset
from judge.model.program import MIB

MAX_TESTS, MAX_GROUPS, _MAX_COMMAND = 10_000, 500, 8192
_MAX_POINTS = 1e9
_POLICIES = ("each-test", "complete-group")


def read_testset(files: PackageFiles, element: Element) -> Testset:
    listed = element.findall("tests/test")
    stated = element.findtext("test-count", str(len(listed)))
    count = number(files, stated, "the number of tests", 1, MAX_TESTS)
    if listed and len(listed) != count:
        raise files.error(f"{DESCRIPTOR} counts {count:g} tests, but lists {len(listed)}.")
    inputs = _path_pattern(files, element.findtext("input-path-pattern") or "tests/%02d")
    answers = _path_pattern(files, element.findtext("answer-path-pattern") or f"{inputs}.a")
    tests = tuple(
        _test(files, test, index, inputs % index, answers % index)
        for index, test in enumerate(listed or [Element("test")] * int(count), 1)
    )
    return Testset(
        element.get("name", "tests"),
        number(files, element.findtext("time-limit"), "time-limit", 1, 3_600_000) / 1000,
        number(files, element.findtext("memory-limit"), "memory-limit", MIB, 1 << 40) / MIB,
        tests,
        _groups(files, element, tests),
    )


def _path_pattern(files: PackageFiles, text: str) -> str:
    if not re.fullmatch(r"[^%]{0,200}%(0[1-9])?d[^%]{0,200}", text.strip()):
        raise files.error(
            f"in {DESCRIPTOR}, a path pattern must hold one of %d and %01d to %09d, as tests/%02d "
            f"does, unlike '{text}'."
        )
    return text.strip()


def _points(files: PackageFiles, element: Element, owner: str) -> float | None:
    text = element.get("points")
    return number(files, text, f"the points of {owner}", 0, _MAX_POINTS) if text else None


def _test(files: PackageFiles, element: Element, index: int, given: str, answer: str) -> Test:
    found = files.find(given)
    pipeline = () if element.get("method") == "manual" else _pipeline(element.get("cmd", ""))
    if not (found or pipeline):
        raise files.error(
            f"test {index} is not at {given}, and {DESCRIPTOR} has no whole command that makes it. "
            "Download the full package."
        )
    return Test(
        index,
        found,
        files.find(answer),
        pipeline,
        element.get("from-file", ""),
        is_true(element.get("sample")),
        element.get("group", ""),
        _points(files, element, f"test {index}"),
    )


def _pipeline(line: str) -> tuple[Command, ...]:
    """Split a test's command line into the commands between `|`. Return () if it is broken.

    No shell ever sees the line. As on Windows, only double quotes are special.
    """
    lexer = shlex.shlex(line if len(line) <= _MAX_COMMAND else "", posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    try:
        words = list(lexer)
    except ValueError:
        return ()
    if words[-2:-1] == [">"]:
        del words[-2:]
    commands: list[Command] = [()]
    for word in words:
        if word == "|":
            commands.append(())
        else:
            commands[-1] += (word,)
    return tuple(commands) if all(commands) else ()


def _groups(
    files: PackageFiles, testset: Element, tests: tuple[Test, ...]
) -> tuple[TestGroup, ...]:
    """Return the declared groups, and those that only a test names.

    The tests without a group form one whose name is empty.
    """
    groups: dict[str, TestGroup] = {}
    for element in testset.iterfind("groups/group"):
        name, policy = element.get("name", ""), element.get("points-policy", _POLICIES[0])
        if name in groups:
            raise files.error(f"{DESCRIPTOR} has two groups called '{name}'. Rename one.")
        if policy not in _POLICIES:
            raise files.error(
                f"group {name} has the points policy '{policy}', which judge cannot score. "
                f"Choose {' or '.join(_POLICIES)}."
            )
        dependencies = (one.get("group", "") for one in element.iterfind("dependencies/dependency"))
        points = _points(files, element, f"group {name}")
        groups[name] = TestGroup(
            name, policy != _POLICIES[0], points, tuple(dict.fromkeys(dependencies))
        )
    for test in tests:
        groups.setdefault(test.group, TestGroup(test.group))
    if len(groups) > MAX_GROUPS:
        raise files.error(f"it has more than {MAX_GROUPS} groups. Join some.")
    for group in groups.values():
        for name in group.dependencies:
            if name not in groups:
                raise files.error(f"group {group.name} depends on '{name}', which is no group.")
    return tuple(groups.values())
