"""Adapt a hand-in's candidates to a problem whose driver calls the student's functions.

A solution to such a problem only defines things, so it need not look like a program.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_test, is_version_of
from judge.discovery.programs import Discovery
from judge.formats.own.handed_out import files_for_programs
from judge.languages.python.guest.start import MODULE
from judge.languages.toolchains import Toolchains
from judge.model.problem import Problem
from judge.model.program import CompiledDriver, Driver, Harness
from judge.syntax.python import parse
from judge.syntax.python.definitions import bound_names, definitions, read_names, written_names
from judge.syntax.python.imports import imports_in
from judge.syntax.python.outline import INPUT_NAMES

_EXIT_NAMES = frozenset({"exit", "quit", "_exit", "SystemExit"})


class Callers(Struct, frozen=True):
    """The code of a problem that calls a solution's functions: its drivers and its unit tests."""

    harness: Harness | None = None
    drivers: tuple[CompiledDriver, ...] = ()
    java_tests: tuple[bytes, ...] = ()
    starters: Sequence[bytes] = ()
    """The sources that the teacher gave to the students."""
    module: str = ""
    """The name under which unit tests import a solution, without its package."""
    test_files: frozenset[str] = frozenset()
    """The names, without folders, of the unit tests' files and of their helpers."""

    @classmethod
    def of(cls, problem: Problem, harness: Harness | None, starters: Sequence[bytes]) -> Self:
        callers = cls(harness, problem.compiled_drivers, _java_tests_of(problem), starters)
        if not (plan := problem.unit_tests):
            return callers
        names = (file.name for test in plan.files for file in test.files if is_test(file.name))
        return replace(callers, module=plan.module_name, test_files=frozenset(map(basename, names)))

    @property
    def python_driver(self) -> Driver | None:
        return self.harness.driver if self.harness else None

    @property
    def are_present(self) -> bool:
        """False if the problem asks for whole programs."""
        return bool(self.python_driver or self.drivers or self.java_tests)

    @property
    def languages(self) -> list[str]:
        """The languages in which a solution may be written, as a person calls them."""
        languages = ["Python"] if self.python_driver else []
        languages += (driver.language_name for driver in self.drivers)
        return list(dict.fromkeys([*languages, "Java"] if self.java_tests else languages))

    @property
    def names(self) -> set[str]:
        """The names that the drivers may take from a solution."""
        drivers = filter(None, (self.python_driver, *self.drivers))
        return {name for driver in drivers for name in driver.names}

    def can_call(self, language: str, toolchains: Toolchains) -> bool:
        family = toolchains.family(language).name
        if family == "python":
            return bool(self.python_driver)
        has_tests = family == "java" and bool(self.java_tests)
        return has_tests or any(driver.serves(language, family) for driver in self.drivers)

    def adapted(self, discovery: Discovery, toolchains: Toolchains) -> Discovery:
        """Return the discovery with only the candidates whose functions can be called."""
        candidates = list(self._modules(discovery, toolchains))
        libraries = list(self._libraries(discovery, toolchains))
        starters = [
            one for one in libraries if len(one.source.units) == 1 and self._is_starter(one)
        ]
        has_attempt = any(one.is_program for one in libraries if one not in starters)
        for library in libraries:
            if library in starters:
                idle = replace(library, is_program=False, reads_input=False, is_starter=True)
                candidates.append(idle)
            else:  # without an attempt, any other file is likelier than the starter code
                candidates.append(library if has_attempt else replace(library, reads_input=True))
        # A discovery's error is about a compiler, which was not needed to find these candidates.
        return replace(discovery, candidates=tuple(candidates), error=None)

    def _is_starter(self, candidate: Candidate) -> bool:
        words = candidate.source.main_text.split()
        return any(words == text.split() for text in self.starters)

    def _modules(self, discovery: Discovery, toolchains: Toolchains) -> Iterator[Candidate]:
        if not (self.harness and self.python_driver):
            return
        # The file that the tests name is the solution, even if it only imports from its helpers.
        file = f"/{self.module}.py"
        named = [one for one in discovery.candidates if f"/{one.entry}".endswith(file)]
        helpers = {name for one in named for name in one.uses if name != one.entry}
        for candidate in discovery.candidates:
            if toolchains.family(candidate.language).name != "python" or candidate.entry in helpers:
                continue
            is_starter = self._is_starter(candidate)
            for one in _with_harness(candidate, self.harness, is_unchanged_starter=is_starter):
                if candidate in named:
                    yield replace(one, is_program=True) if len(candidate.uses) > 1 else one
                elif self.module:
                    yield from self._other_file(one, named)
                else:
                    yield one

    def _other_file(self, candidate: Candidate, named: Sequence[Candidate]) -> Iterator[Candidate]:
        """Yield a file that the unit tests do not import by its name, if it may be the solution.

        If the teacher has named the module and the student has that file, another attempt is only a
        fallback: a person is asked if it earns more.
        """
        entry = candidate.entry
        if is_test(entry) and (basename(entry) in self.test_files or not candidate.is_program):
            return
        is_version = any(is_version_of(entry, one.entry) for one in named)
        if not named or is_version or self.module == MODULE:
            yield candidate
        elif candidate.is_program:
            yield replace(candidate, is_fallback=True)

    def _libraries(self, discovery: Discovery, toolchains: Toolchains) -> Iterator[Candidate]:
        if not (self.drivers or self.java_tests):
            return
        from judge.discovery.libraries import c_libraries, java_libraries

        in_java = list(self.java_tests)
        for driver in self.drivers:
            if driver.language == "java":
                in_java.append(driver.text)
            else:
                yield from c_libraries(discovery, driver)
        for language in discovery.project.sources:
            if in_java and toolchains.family(language).name == "java":
                yield from java_libraries(discovery, language, in_java)


def _java_tests_of(problem: Problem) -> tuple[bytes, ...]:
    """Return the JUnit files with their helpers, unless the solution must be a whole program too.

    A source that is handed out is no helper: it may be the starter of a student's class.
    """
    plan = problem.unit_tests
    if not (plan and (problem.has_only_tests or problem.compiled_drivers)):
        return ()
    handed_out = set(files_for_programs(problem).values())
    paths = (
        file.content
        for test in plan.files
        for file in test.files
        if file.name.endswith(".java")
        and (file.name == test.name or file.content not in handed_out)
    )
    return tuple(as_utf8(path.read_bytes()) for path in dict.fromkeys(paths))


def _with_harness(
    candidate: Candidate, harness: Harness, *, is_unchanged_starter: bool
) -> Iterator[Candidate]:
    """Yield the candidate as the driver would test it, then a fallback without the student's tests.

    Yield nothing if the file is a copy of the driver.
    """
    driver = harness.driver
    assert driver
    tree = parse(candidate.source.main_text)
    if _is_driver(candidate, tree, driver):
        return
    written = written_names(tree) if tree else set()
    has_only_empty_functions = bool(tree and definitions(tree) and not written)
    is_starter = is_unchanged_starter or has_only_empty_functions
    has_work = not is_starter and (bool(written) or candidate.is_program)
    tested = replace(
        candidate,
        source=replace(candidate.source, harness=harness),
        is_program=not is_unchanged_starter and _is_attempt(candidate, tree, driver),
        reads_input=has_work or len(candidate.uses) > 1,
        is_starter=is_starter,
    )
    yield tested
    if tree and written and has_work:
        yield from _without_top_level_tests(tested, tree, harness)


def _without_top_level_tests(
    candidate: Candidate, tree: ast.Module, harness: Harness
) -> Iterator[Candidate]:
    assert harness.driver
    if candidate.is_fallback or harness.driver.is_script:
        return
    tests = _top_level_tests(tree, harness.driver.names or written_names(tree))
    if lines := tuple((test.lineno, test.end_lineno or test.lineno) for test in tests):
        source = replace(candidate.source, harness=replace(harness, skipped_lines=lines))
        variation = f"{candidate.variation} without its top-level tests".strip()
        yield replace(candidate, source=source, variation=variation, is_fallback=True)


def _is_driver(candidate: Candidate, tree: ast.Module | None, driver: Driver) -> bool:
    """True if the file is the driver, or a changed copy of it.

    A changed copy imports a `solution` that is not there, and defines no function of its own.
    """
    if candidate.source.main_text.split() == driver.text.split():
        return True
    if not tree or len(candidate.uses) > 1:
        return False
    if not any(found.module == MODULE for found in imports_in(tree)):
        return False
    driver_tree = parse(driver.text)
    drivers_names = written_names(driver_tree) if driver_tree else set()
    return written_names(tree) <= drivers_names


def _is_attempt(candidate: Candidate, tree: ast.Module | None, driver: Driver) -> bool:
    """True if the file has something that this driver would test."""
    if driver.is_script:
        return candidate.is_program
    if not tree:  # it does not parse, so search its text
        return b"def " in candidate.source.main_text
    written = written_names(tree)
    return not (written | _assigned(tree)).isdisjoint(driver.names or written)


def _assigned(tree: ast.Module) -> set[str]:
    """Return the names that the file assigns to at its top level."""
    targets = (t for node in tree.body if isinstance(node, ast.Assign) for t in node.targets)
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _top_level_tests(tree: ast.Module, tested: Iterable[str]) -> Iterator[ast.stmt]:
    """Yield the top-level statements that print, read, exit or try out the `tested` functions.

    A statement that uses a name which such a statement has bound is a test too.
    """
    suspect = {*INPUT_NAMES, *_EXIT_NAMES, *tested}
    for statement in tree.body:
        used = read_names(statement)
        used |= {node.attr for node in ast.walk(statement) if isinstance(node, ast.Attribute)}
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            if used & suspect:
                suspect.add(statement.name)
        elif _must_stay(statement):
            continue
        elif _is_bare_check(statement) or used & suspect or "print" in used:
            suspect |= bound_names(statement)
            yield statement


def _must_stay(statement: ast.stmt) -> bool:
    """True for a statement that defines something, or that does nothing on import."""
    match statement:
        case (
            ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), _, [])
            | ast.Assign(_, ast.Lambda() | ast.Name() | ast.Attribute())
            | ast.Expr(ast.Constant())
        ):
            return True
    return bool(definitions(statement))


def _is_bare_check(statement: ast.stmt) -> bool:
    """True for an `assert`, and for an expression whose value is dropped.

    A method call is not one, unless it is `main`: the functions may need the effect of
    `sys.setrecursionlimit(9999)` or `table.append(0)`.
    """
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(_, method))):
            return method == "main"
    return isinstance(statement, ast.Assert | ast.Expr)
