"""What a problem's driver, included files and `forbid` leave for a person to decide."""

import ast
import posixpath
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates
from judge.classroom.choice.unused import Flag
from judge.discovery.candidate import Candidate
from judge.discovery.file_names import is_main
from judge.discovery.functions import for_driver
from judge.discovery.programs import is_source_text
from judge.discovery.ranking import MAX_CANDIDATES
from judge.engine.session import harness_of, starters_of
from judge.engine.session.included import IncludedFiles
from judge.languages import Toolchains
from judge.languages.forbidden import forbidden_in
from judge.languages.python.driver import meant_as
from judge.model.diagnosis import DriverFault, Kind
from judge.model.problem import Problem
from judge.model.program import Driver, Harness
from judge.model.result import RunResult
from judge.report.as_json import points
from judge.syntax.python import parse
from judge.syntax.python.definitions import unreached_functions, written_names

_MAX_NAMES = 5


class Exercise(Struct, frozen=True):
    toolchains: Toolchains
    harness: Harness | None
    starters: Sequence[bytes]
    forbidden: tuple[str, ...]
    others: frozenset[str]
    """What the drivers of the assignment's other problems take from a solution."""
    included: frozenset[str] = frozenset()
    """The names, in lower case, of the files that a package adds to a submission."""

    @property
    def driver(self) -> Driver | None:
        return self.harness.driver if self.harness else None

    def adapted(self, found: Candidates) -> Candidates:
        if not (self.harness and self.driver):
            return found
        assembly = for_driver(found.assembly, self.harness, self.starters, self.toolchains)
        return replace(found, assembly=assembly)

    def claims(self, reading: Candidate) -> bool:
        """Whether it defines a function that only this driver calls. One file may serve several."""
        own = set(self.driver.names) - self.others if self.driver else None
        if not (own and reading.is_program and (tree := parse(reading.source.main_text))):
            return False
        return not own.isdisjoint(written_names(tree))

    def unclaimed(self, found: Candidates) -> Iterator[Flag]:
        """Where nothing leads: another problem's file may have the function under a wrong name."""
        readings = (reading for reading in found.assembly.readings if not reading.is_fallback)
        for reading in islice(readings, MAX_CANDIDATES) if self.driver and self.others else ():
            tree = parse(reading.source.main_text)
            if tree and self.others & written_names(tree) and (spare := self._uncalled(tree)):
                text = f"{found.label(reading)} defines {', '.join(spare[:3])}, which no driver"
                yield Flag(f"{text} is known to call", (found.item(reading),))

    def _uncalled(self, tree: ast.Module) -> list[str]:
        assert self.driver
        given = {name for text in self.starters if (t := parse(text)) for name in written_names(t)}
        return unreached_functions(tree, {*self.driver.names, *self.others, *given})

    def forbidden_uses(
        self, found: Candidates, leading: Sequence[tuple[Candidate, RunResult | None]]
    ) -> Iterator[Flag]:
        for reading, result in leading if self.forbidden else ():
            family = self.toolchains.family(reading.language)
            compiles = not (result and result.compile_error)
            if said := forbidden_in(reading.source, family, self.forbidden, compiles=compiles):
                if result:
                    earned = f"{points(result.score)} of {points(result.max_score)}"
                    said.append(f"{found.label(reading)} would earn {earned}")
                yield Flag("; ".join(said), (found.item(reading),))

    def unimportable(
        self, found: Candidates, may_be_meant: Callable[[str], bool]
    ) -> Iterator[Flag]:
        """Sources that no reading has, although they could be the student's answer."""
        readings = [reading for reading in found.assembly.readings if not reading.is_fallback]
        for name, content in found.folder.contents.items() if self.driver else ():
            language, item = self.toolchains.language_of(name, content), found.folder.items[name]
            if not (language and is_source_text(content) and may_be_meant(name)):
                continue
            if self.toolchains.family(language).name != "python":
                text = f"{item.name} is in {language}, but the driver can test only Python"
                yield Flag(text, (item,))
            elif not readings:
                yield Flag(f"{item.name} is the problem's driver, not a solution", (item,))

    def of_low_results(
        self,
        found: Candidates,
        leading: Sequence[Candidate],
        judged: Sequence[tuple[Candidate, RunResult]],
    ) -> Iterator[Flag]:
        for reading, result in judged if self.included else ():
            others = [one for one, _ in judged if reading in leading[:1]]
            if reading in leading and (why := self._clash(reading, result, others)):
                yield Flag(f"{found.label(reading)} {why}", (found.item(reading),))
        imported = {reading.entry for reading, result in judged if not _failed_import(result)}
        for reading, result in judged if self.driver else ():
            if reading not in leading:
                continue
            if reading.is_program and reading.entry not in imported:
                text = f"{found.label(reading)} fails before the driver can call its functions"
                yield Flag(f"{text}: {_failed_import(result)}", (found.item(reading),))
            yield from self._of_crashes_in_driver(found, reading, result)

    def _clash(
        self, reading: Candidate, result: RunResult, others: Sequence[Candidate]
    ) -> str | None:
        """With the included files, for a reason that may be only a file's name."""
        if posixpath.basename(reading.entry).lower() in self.included:
            return "is replaced by the package's file of that name"
        error = result.compile_error
        if error and error.cause and error.cause.kind is Kind.LINK and not error.missing:
            return f"does not link with the package's files: {error.message}"
        for case in result.cases:
            place = case.cause.place if case.cause and case.missing else None
            if place and posixpath.basename(place.file).lower() in self.included:
                return f"is not the {case.missing} that the package's {place.file} needs"
        # An included program imports the same module, whichever file is taken for the solution.
        spare = (one.entry for one in others if one.entry not in reading.uses and not one.is_test)
        if any(map(is_main, self.included)) and (other := next(spare, None)):
            return f"and {other} cannot both be tried, as the package's program goes by names"
        return None

    def _of_crashes_in_driver(
        self, found: Candidates, reading: Candidate, result: RunResult
    ) -> Iterator[Flag]:
        item, label = found.item(reading), found.label(reading)
        earned = f"As it is, it earns {points(result.score)}"
        if case := next((c for c in result.cases if c.driver_fault is DriverFault.UNKNOWN), None):
            text = f"with {label}, the driver crashes on {case.name}, perhaps by its own fault"
            yield Flag(f"{text}: {case.message}. {earned}", (item,))
        lacking = (c for c in result.cases if c.driver_fault is DriverFault.LACKS_NAME)
        for name in list(dict.fromkeys(filter(None, (c.missing for c in lacking))))[:_MAX_NAMES]:
            if other := self._in_place_of(name, found, reading, result):
                yield Flag(f"the driver finds no {name} in {label}, {other}. {earned}", (item,))

    def _in_place_of(
        self, name: str, found: Candidates, reading: Candidate, result: RunResult
    ) -> str | None:
        assert self.driver
        if not (tree := parse(reading.source.main_text)):
            return "which judge cannot parse"
        if meant := meant_as(name, tree, self.driver):
            return f"which defines {meant.name} on line {meant.lineno}"
        others = (other for other in found.assembly.readings if other.is_program)
        for other in islice(others, MAX_CANDIDATES):
            theirs = parse(other.source.main_text)
            if theirs and name in written_names(theirs):
                return f"but {found.label(other)} defines it"
        if any(group.passed for group in result.groups):
            spare = self._uncalled(tree) if self.driver.names else []
        else:
            spare = sorted(written_names(tree).difference(self.driver.names, self.others))
        return f"which defines {', '.join(spare[:3])}" if spare else None


def exercises_of(problems: Sequence[Problem], toolchains: Toolchains) -> dict[str, Exercise]:
    """For those that have a driver or included files, or forbid something."""
    harnesses = {problem.name: harness_of(problem) for problem in problems}
    taken = {name: one.driver.names for name, one in harnesses.items() if one and one.driver}
    return {
        problem.name: Exercise(
            toolchains,
            harnesses[problem.name],
            starters_of(problem),
            problem.forbidden,
            frozenset(n for other, names in taken.items() if other != problem.name for n in names),
            frozenset(IncludedFiles(problem).names),
        )
        for problem in problems
        if problem.driver or problem.forbidden or problem.included
    }


def _failed_import(result: RunResult) -> str | None:
    """The message of a case in which the code outside the functions failed."""
    faults = (DriverFault.FAILS_ON_IMPORT, DriverFault.READS_ON_IMPORT)
    return next((case.message for case in result.cases if case.driver_fault in faults), None)
