"""Flag what a problem's driver, included files and `forbid` leave for a person to decide."""

import ast
import posixpath
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates, FlaggedFiles, flagged
from judge.classroom.gradebook.flags import Flag, FlagKind, failure_facts
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_main, is_test
from judge.discovery.functions import Callers
from judge.discovery.libraries import functions_in
from judge.discovery.programs import is_source_text
from judge.discovery.ranking import MAX_CANDIDATES
from judge.engine.session import harness_of, starters_of
from judge.engine.session.included import IncludedFiles
from judge.graders.registry import framework_of
from judge.languages import Toolchains
from judge.languages.forbidden import Uses
from judge.languages.python.driver import meant_as
from judge.model.diagnosis import DriverFault, Kind
from judge.model.problem import Problem
from judge.model.program import CompiledDriver, Driver
from judge.model.result import CaseResult, RunResult
from judge.report.as_json import points
from judge.syntax.python import parse
from judge.syntax.python.definitions import unreached_functions, written_names
from judge.text import visible

_MAX_NAMES, _MAX_USES, _MAX_FUNCTIONS = 5, 5, 3


class Exercise(Struct, frozen=True):
    """A problem that has a driver, unit tests, included files or forbidden names."""

    toolchains: Toolchains
    callers: Callers
    forbidden: tuple[str, ...]
    others: frozenset[str]
    """The drivers of the assignment's other problems use these names of a solution."""
    included: frozenset[str] = frozenset()
    """A package adds files with these names to a submission. The names are in lower case."""
    driver: Driver | None = None
    """What calls a solution in Python: the driver, the unit tests, or both."""

    def adapted(self, found: Candidates) -> Candidates:
        """Return the candidates as the driver would call them, if there is a driver."""
        if not self.callers.are_present:
            return found
        return replace(found, discovery=self.callers.adapted(found.discovery, self.toolchains))

    def claims(self, candidate: Candidate) -> bool:
        """Return whether the candidate defines a function that only this driver calls."""
        own = self.callers.names - self.others
        return bool(own and candidate.is_program and own & self._functions_in(candidate))

    def _functions_in(self, candidate: Candidate) -> set[str]:
        if self.toolchains.family(candidate.language).name != "python":
            return functions_in(candidate.source)
        tree = parse(candidate.source.main_text)
        return written_names(tree) if tree else set()

    def unclaimed(self, found: Candidates) -> Iterator[FlaggedFiles]:
        """Flag another problem's file that may have this problem's function under a wrong name."""
        if not (self.driver and self.others):
            return
        candidates = (one for one in found.discovery.candidates if not one.is_fallback)
        for candidate in islice(candidates, MAX_CANDIDATES):
            tree = parse(candidate.source.main_text)
            if tree and self.others & written_names(tree) and (spare := self._uncalled(tree)):
                names = tuple(spare[:_MAX_FUNCTIONS])
                yield found.flag(candidate, FlagKind.UNCALLED_FUNCTIONS, names=names)

    def _uncalled(self, tree: ast.Module) -> list[str]:
        assert self.driver
        starters = self.callers.starters
        given = {name for text in starters if (t := parse(text)) for name in written_names(t)}
        return unreached_functions(tree, {*self.driver.names, *self.others, *given})

    def forbidden_uses(
        self, found: Candidates, leaders: Sequence[tuple[Candidate, RunResult | None]]
    ) -> Iterator[FlaggedFiles]:
        if not self.forbidden:
            return
        for candidate, result in leaders:
            family = self.toolchains.family(candidate.language)
            uses = family.forbidden_uses(candidate.source, self.forbidden)
            parts = _flags_of_uses(uses)
            if not (result and result.compile_error):  # code that cannot run needs no check
                parts += (
                    Flag.of(
                        FlagKind.UNCHECKED_FILE,
                        file=visible(file),
                        language=candidate.language,
                        names=self.forbidden,
                        message=why,
                    )
                    for file, why in uses.unchecked[:_MAX_USES]
                )
            if parts and result:
                label, score, most = found.label(candidate), result.score, result.max_score
                parts.append(
                    Flag.of(
                        FlagKind.WOULD_EARN, file=label, score=points(score), max_score=points(most)
                    )
                )
            if parts:
                yield FlaggedFiles(Flag.of(FlagKind.FORBIDDEN, *parts), (found.item(candidate),))

    def unimportable(
        self, found: Candidates, may_be_meant: Callable[[str], bool]
    ) -> Iterator[FlaggedFiles]:
        """Flag the sources that the driver cannot call, although they could be the answer."""
        if not self.callers.are_present:
            return
        has_candidate = any(not one.is_fallback for one in found.discovery.candidates)
        for name, content in found.folder.contents.items():
            language, item = self.toolchains.language_of(name, content), found.folder.items[name]
            if not (language and is_source_text(content) and may_be_meant(name)):
                continue
            if self.callers.can_call(language, self.toolchains):
                if not (has_candidate or (self.callers.module and is_test(name))):
                    yield flagged(FlagKind.FILE_IS_DRIVER, item, file=item.name)
            elif (known := tuple(self.callers.languages)) == ("Python",):
                yield flagged(FlagKind.NOT_PYTHON, item, file=item.name, language=language)
            else:
                kind = FlagKind.NO_DRIVER
                yield flagged(kind, item, file=item.name, language=language, names=known)

    def flags_of_low_results(
        self,
        found: Candidates,
        leaders: Sequence[Candidate],
        judged: Sequence[tuple[Candidate, RunResult]],
    ) -> Iterator[FlaggedFiles]:
        """Flag each leader that may have failed because of the included files or the driver."""
        leading = [(candidate, result) for candidate, result in judged if candidate in leaders]
        if self.included:
            for candidate, result in leading:
                if flag := self._clash(found, candidate, result):
                    yield flag
                elif candidate == leaders[0]:
                    yield from self._untried_file(found, candidate, judged)
        if not (self.driver or self.callers.drivers):
            return
        imported = {one.entry for one, result in judged if not _failed_import(result)}
        for candidate, result in leading:
            case = _failed_import(result)
            if case and candidate.is_program and candidate.entry not in imported:
                kind, message = FlagKind.FAILS_ON_IMPORT, case.message or ""
                yield found.flag(candidate, kind, message=message, **failure_facts(case))
            yield from self._crashes_in_driver(found, candidate, result)
            yield from self._misfits(found, candidate, result)

    def _misfits(
        self, found: Candidates, candidate: Candidate, result: RunResult
    ) -> Iterator[FlaggedFiles]:
        """Flag compiled code that may be right, but is not what its driver was written for."""
        language, error = candidate.language, result.compile_error
        family = self.toolchains.family(language).name
        driver = next((one for one in self.callers.drivers if one.serves(language, family)), None)
        if not driver or candidate.is_starter:
            return
        kind, functions = FlagKind.DOES_NOT_FIT_DRIVER, functions_in(candidate.source)
        if error and error.driver_fault:
            if functions or error.driver_fault is not DriverFault.LACKS_NAME:
                yield found.flag(
                    candidate,
                    kind,
                    message=error.message,
                    error=error.driver_fault.value,
                    names=error.missing[:1],
                    report=error.cause.detail if error.cause else "",
                )
        elif error:
            for name in _changed_headers(found, driver):
                message = f"it does not compile with the problem's {name} in place of its own"
                yield found.flag(candidate, kind, message=message, other=name)
        elif functions and not candidate.is_program:  # starter code has filled the gap
            message = "it defines nothing that the driver uses"
            yield found.flag(candidate, kind, message=message, names=tuple(sorted(functions)))

    def _clash(
        self, found: Candidates, candidate: Candidate, result: RunResult
    ) -> FlaggedFiles | None:
        """Flag a clash with the included files, whose cause may be only a file's name."""
        if posixpath.basename(candidate.entry).lower() in self.included:
            return found.flag(candidate, FlagKind.REPLACED_BY_INCLUDED_FILE)
        error = result.compile_error
        if error and error.cause and error.cause.kind is Kind.LINK and not error.missing:
            kind = FlagKind.DOES_NOT_LINK
            return found.flag(candidate, kind, message=error.message, report=error.cause.detail)
        for case in result.cases:
            place = case.cause.place if case.cause and case.missing else None
            if place and posixpath.basename(place.file).lower() in self.included:
                kind = FlagKind.NOT_THE_NEEDED_MODULE
                return found.flag(candidate, kind, name=case.missing, other=place.file)
        return None

    def _untried_file(
        self, found: Candidates, candidate: Candidate, judged: Sequence[tuple[Candidate, RunResult]]
    ) -> Iterator[FlaggedFiles]:
        """Flag a file that could not be tried, because an included program imports a fixed name."""
        spare = (
            one.entry for one, _ in judged if one.entry not in candidate.uses and not one.is_test
        )
        if any(map(is_main, self.included)) and (other := next(spare, None)):
            yield found.flag(candidate, FlagKind.CANNOT_TRY_BOTH, other=other)

    def _crashes_in_driver(
        self, found: Candidates, candidate: Candidate, result: RunResult
    ) -> Iterator[FlaggedFiles]:
        score = points(result.score)
        if case := next((c for c in result.cases if c.driver_fault is DriverFault.UNKNOWN), None):
            kind, message = FlagKind.DRIVER_CRASHES, case.message or ""
            yield found.flag(
                candidate, kind, case=case.name, score=score, message=message, **failure_facts(case)
            )
        lacking = (c for c in result.cases if c.driver_fault is DriverFault.LACKS_NAME)
        for name in list(dict.fromkeys(filter(None, (c.missing for c in lacking))))[:_MAX_NAMES]:
            if other := self._in_place_of(name, found, candidate, result):
                yield found.flag(
                    candidate, FlagKind.MISSING_FUNCTION, other, name=name, score=score
                )

    def _in_place_of(
        self, name: str, found: Candidates, candidate: Candidate, result: RunResult
    ) -> Flag | None:
        """Return what the student may have written instead of the missing function."""
        assert self.driver
        if not (tree := parse(candidate.source.main_text)):
            return Flag.of(FlagKind.CANNOT_BE_PARSED)
        if meant := meant_as(name, tree, self.driver):
            return Flag.of(FlagKind.DEFINES_SIMILAR_NAME, name=meant.name, line=meant.lineno)
        others = (other for other in found.discovery.candidates if other.is_program)
        for other in islice(others, MAX_CANDIDATES):
            theirs = parse(other.source.main_text)
            if theirs and name in written_names(theirs):
                return Flag.of(FlagKind.DEFINED_IN_OTHER_FILE, file=found.label(other))
        if any(group.passed for group in result.groups):
            spare = self._uncalled(tree) if self.driver.names else []
        else:
            spare = sorted(written_names(tree).difference(self.driver.names, self.others))
        if not spare:
            return None
        return Flag.of(FlagKind.DEFINES_OTHER_NAMES, names=tuple(spare[:_MAX_FUNCTIONS]))


def _changed_headers(found: Candidates, driver: CompiledDriver) -> Iterator[str]:
    """Yield each header of the driver of which the student has handed in another version."""
    headers = {posixpath.basename(name).lower(): text for name, text in driver.files[1:]}
    for name, text in found.discovery.project.tree.items():
        base = posixpath.basename(name)
        theirs = headers.get(base.lower())
        if theirs is not None and driver.language != "java" and theirs.split() != text.split():
            yield visible(base)


def _flags_of_uses(uses: Uses) -> list[Flag]:
    found = sorted(set(uses.found))
    flags = [
        Flag.of(FlagKind.FORBIDDEN_USE, file=visible(use.file), line=use.line, name=use.name)
        for use in found[:_MAX_USES]
    ]
    if (rest := len(found) - _MAX_USES) > 0:
        flags[-1] = Flag.of(FlagKind.MORE_FORBIDDEN_USES, flags[-1], count=rest)
    return flags


def _python_caller(problem: Problem, callers: Callers) -> Driver | None:
    """Return the driver with the names that unit tests use too, or else their stand-in for one."""
    driver = callers.python_driver
    if not problem.unit_tests or problem.has_only_tests:
        return driver
    harness = framework_of(problem).harness(problem)
    tests = harness.driver if harness else None
    if driver and tests:
        return replace(driver, names=tuple(sorted({*driver.names, *tests.names})))
    return driver or tests


def exercises_of(problems: Sequence[Problem], toolchains: Toolchains) -> dict[str, Exercise]:
    """Return an exercise for each problem with a driver, tests, included files or `forbid`."""
    callers = {
        problem.name: Callers.of(problem, harness_of(problem), starters_of(problem))
        for problem in problems
    }
    drivers = {problem.name: _python_caller(problem, callers[problem.name]) for problem in problems}
    taken = {
        name: callers[name].names.union(driver.names if driver else ())
        for name, driver in drivers.items()
    }
    return {
        problem.name: Exercise(
            toolchains,
            callers[problem.name],
            problem.forbidden,
            frozenset(n for other, names in taken.items() if other != problem.name for n in names),
            frozenset(IncludedFiles(problem).names),
            drivers[problem.name],
        )
        for problem in problems
        if callers[problem.name].are_present
        or drivers[problem.name]
        or problem.forbidden
        or problem.included
    }


def _failed_import(result: RunResult) -> CaseResult | None:
    """Return a case in which the code outside the functions failed."""
    faults = (DriverFault.FAILS_ON_IMPORT, DriverFault.READS_ON_IMPORT)
    return next((case for case in result.cases if case.driver_fault in faults), None)
