"""The reports that `JudgeRunner.java` writes, and the lines of source that they point to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from judge.languages.java.junit.sources import full_names, outlines_of
from judge.languages.places import place_in
from judge.model.diagnosis import Place
from judge.model.program import Source


class StackFrame(Struct, frozen=True):
    class_name: str
    line: int


class Thrown(Struct, frozen=True):
    """An exception."""

    type: str
    message: str
    is_assertion: bool
    frames: tuple[StackFrame, ...]
    """The innermost comes first."""

    def __str__(self) -> str:
        return f"{self.type}: {self.message}" if self.message else self.type


class TestResult(Struct, frozen=True):
    token: str
    """The token that the runner was given, if the test has passed."""
    start_seconds: float
    """The CPU time that Java and JUnit took to start. It is not above 0 if it is unknown."""
    is_skipped: bool
    thrown: tuple[Thrown, ...]
    """The exception that ended the test, followed by its causes."""


class ListedTest(Struct, frozen=True):
    id: str
    """JUnit's unique id."""
    classes: tuple[str, ...]
    """The test's class, after any in which it is nested."""
    method: str
    title: str
    is_dynamic: bool
    """True if it is one of the tests that a method makes, as with `@ParameterizedTest`."""
    is_skipped: bool
    needs_earlier: bool
    """True if it passes after the tests before it, but not alone."""


class SetUpFailure(Struct, frozen=True):
    """A failure outside any test, such as in `@BeforeAll`. It may have hidden some tests."""

    title: str
    thrown: tuple[Thrown, ...]


class Listing(Struct, frozen=True):
    tests: tuple[ListedTest, ...]
    failures: tuple[SetUpFailure, ...]


def names_of(tests: Sequence[ListedTest], file_stem: str) -> Iterator[str]:
    """Yield each test's name within its file, such as `push`, `Empty::pop` or `sizes[2]`."""
    paths = [_path_of(test, file_stem) for test in tests]
    totals, seen = Counter(paths), Counter[str]()
    for test, path in zip(tests, paths, strict=True):
        seen[path] += 1
        yield f"{path}[{seen[path]}]" if test.is_dynamic or totals[path] > 1 else path


def _path_of(test: ListedTest, file_stem: str) -> str:
    classes = test.classes[0].rpartition(".")[2].split("$") if test.classes else []
    classes += [name.rpartition("$")[2] for name in test.classes[1:]]
    if classes[:1] == [file_stem]:
        del classes[0]
    return "::".join([*classes, test.method or test.title])


def places_in(source: Source, frames: Iterable[StackFrame]) -> list[Place]:
    """Return the lines of those frames that are in the source's units."""
    outlines = outlines_of(file for file in source.files if file[0] in source.units)
    files = {full: name for name, outline in outlines.items() for full in full_names(outline)}
    found = ((files.get(frame.class_name.partition("$")[0]), frame.line) for frame in frames)
    places = (place_in(source, file, line) for file, line in found if file)
    return list(dict.fromkeys(filter(None, places)))
