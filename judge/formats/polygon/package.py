"""The records that describe a Polygon package: its tests, programs and statements.

Every path in them is the name of a file within the package.
"""

from msgspec import Struct

Command = tuple[str, ...]
"""A command that makes a test: a generator's name, and then its arguments."""


class ProgramFile(Struct, frozen=True):
    """The source file of one of the package's programs."""

    path: str
    type: str = ""
    """Polygon's name for its compiler, such as `cpp.g++17`."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Test(Struct, frozen=True):
    number: int
    input: str | None = None
    """The input's path, or None if the package lacks it and `pipeline` must make it."""
    answer: str | None = None
    pipeline: tuple[Command, ...] = ()
    """The commands that make the input. Each reads the output of the one before."""
    from_file: str = ""
    """The name of this test's file, if its generator writes several files."""
    is_sample: bool = False
    group: str = ""
    points: float | None = None


class TestGroup(Struct, frozen=True):
    name: str
    is_complete: bool = False
    """True if the group earns its points only when all of its tests pass."""
    points: float | None = None
    dependencies: tuple[str, ...] = ()


class Testset(Struct, frozen=True):
    name: str
    seconds: float
    memory_mb: float
    tests: tuple[Test, ...]
    groups: tuple[TestGroup, ...]


class Solution(Struct, frozen=True):
    source: ProgramFile
    tag: str
    """Polygon's word for the expected result, such as `main` or `wrong-answer`."""
    group_tags: tuple[tuple[str, str], ...] = ()
    """Pairs of a group's name and the tag that holds for that group."""


class PolygonStatement(Struct, frozen=True):
    language: str
    """Polygon's name for the language, such as `english`."""
    tex: str | None = None
    charset: str | None = None


class GraderFile(Struct, frozen=True):
    """A resource that Polygon adds to each solution, such as a grader or its header."""

    path: str
    is_compiled: bool
    """False if the file is added only when the solution runs."""


class Package(Struct, frozen=True):
    short_name: str
    titles: dict[str, str]
    """The problem's title in each language."""
    testset: Testset
    checker: ProgramFile | None
    standard_checker: str
    """The checker's name, such as `wcmp`, if it is one of testlib's own."""
    gives_percent: bool
    """True if the checker's points are a percentage of the test's points."""
    interactor: ProgramFile | None
    validators: tuple[ProgramFile, ...]
    executables: tuple[ProgramFile, ...]
    """The generators, and any other program that is no checker, interactor or validator."""
    resources: tuple[str, ...]
    grader_files: tuple[GraderFile, ...]
    """These are among the `resources` too."""
    input_file: str | None
    """The file that solutions read in place of standard input."""
    output_file: str | None
    attachments: tuple[str, ...]
    solutions: tuple[Solution, ...]
    statements: tuple[PolygonStatement, ...]
    tidies_tests: bool
    """True if the package declares that its tests have no spare white space."""
    left_out: tuple[str, ...]
    """Descriptions of the package's other parts, which are not imported."""
