"""Read a problem's `driver.py`, and decide whose fault it is when a run with it crashes.

The driver is the program. It imports the student's file as `solution`, and calls its functions.
"""

import ast
import builtins
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.languages.crash import Crash
from judge.languages.places import place_in
from judge.languages.python.guest.start import ASKS_ON_IMPORT, BEFORE_SOLUTION, LEFT_EARLY, MODULE
from judge.model.diagnosis import DriverFault
from judge.model.program import DRIVER_PATH, Driver, Source
from judge.model.result import RunOutcome
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.python import parse, syntax_error_in
from judge.syntax.python.definitions import (
    DefinitionNode,
    bound_names,
    definitions,
    is_empty,
    may_return_none,
    read_names,
    string_constants,
)
from judge.syntax.python.imports import imports_in

_TESTS_AS_DRIVER = b"# Unit tests take the place of a driver.\n"
_MISTAKES_OF_DRIVER = ("NameError", "UnboundLocalError", "ModuleNotFoundError")
"""No solution can cause these exceptions on a line of the driver."""
_BROKEN_MODULES = (
    "ModuleNotFoundError",
    "ImportError",
    "SyntaxError",
    "IndentationError",
    "TabError",
)


def parse_driver(text: bytes, path: Path) -> Driver:
    """Return the driver with the names that it takes from a solution.

    Raise UsageError if it does not parse or never imports the solution.
    """
    tree = parse(text)
    if not tree:
        raise UsageError(f"{path}{_why_unparsed(text)}. Fix it.")
    aliases, members = _aliases_of_solution(tree), _members_imported(tree)
    is_imported_by_text = MODULE in string_constants(tree)  # as by `import_module`
    if not (aliases or members or is_imported_by_text):
        raise UsageError(
            f"{path} runs as the program, but never imports the student's file. "
            f"Add `import {MODULE}`, or rename it."
        )
    read = read_names(tree)
    names = (members - {"*"}) | _attributes_read(tree, aliases)
    if "*" in members:
        names |= read - bound_names(tree) - vars(builtins).keys()
    is_script = not (members or is_imported_by_text or aliases & read)
    return Driver(text, tuple(sorted(n for n in names if not n.startswith("__"))), is_script)


def driver_for_tests(texts: Iterable[bytes], module: str) -> Driver:
    """Return a stand-in for a driver, with the names that unit tests take from `module`."""
    names = set()
    for tree in filter(None, map(parse, texts)):
        members = _members_imported(tree, module)
        names |= (members - {"*"}) | _attributes_read(tree, _aliases_of_solution(tree, module))
        if "*" in members:
            names |= read_names(tree) - bound_names(tree) - vars(builtins).keys()
    return Driver(_TESTS_AS_DRIVER, tuple(sorted(n for n in names if not n.startswith("__"))))


def _why_unparsed(text: bytes) -> str:
    if len(text) > MAX_PARSED_BYTES:
        return f" has over {MAX_PARSED_BYTES >> 10} KiB"
    if error := syntax_error_in(text):
        return f", line {error.lineno or 1}: {error.msg}"
    return " is no Python source, or is nested too deeply"


def _aliases_of_solution(tree: ast.Module, module: str = MODULE) -> set[str]:
    """Return the names that `import solution` and `import solution as ...` bind."""
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.Import))
    aliases = (alias for statement in statements for alias in statement.names)
    return {alias.asname or module for alias in aliases if alias.name == module}


def _members_imported(tree: ast.Module, module: str = MODULE) -> set[str]:
    """Return the names after `from solution import`, which may be `*`."""
    imports = (found for found in imports_in(tree) if found.module == module and not found.level)
    return {member for found in imports for member in found.members}


def _attributes_read(tree: ast.Module, owners: set[str]) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(owner), name, ast.Load()) if owner in owners:
                names.add(name)
    return names


def with_driver_fault(crash: Crash, stderr: str, source: Source, driver: Driver) -> Crash:
    """Return the crash with the reason, if any, that the driver could not test the solution.

    If the crash is outside the solution, its place becomes the definition that caused it, if known.
    """
    if crash.place:
        return replace(crash, driver_fault=_fault_on_import(crash, source, driver))
    if not any(frame.file == DRIVER_PATH for frame in crash.frames):
        return crash
    # No frame shows whether the solution was imported, so the start script writes this line.
    if BEFORE_SOLUTION in stderr:
        return replace(crash, driver_fault=DriverFault.DRIVER, missing=None)
    tree = parse(source.main_text) or ast.Module([], [])
    fault = _fault_outside_solution(crash, tree, driver)
    culprit = _definition_at_fault(fault, crash, tree, driver)
    place = place_in(source, source.entry, culprit.lineno) if culprit else None
    missing = crash.missing if fault is DriverFault.LACKS_NAME else None
    return replace(crash, driver_fault=fault, place=place, missing=missing)


def has_left_early(outcome: RunOutcome) -> bool:
    """True if the solution called `exit` before the driver had finished."""
    return LEFT_EARLY.encode() in outcome.stderr


def _fault_on_import(crash: Crash, source: Source, driver: Driver) -> DriverFault | None:
    """Return a fault if the solution's top-level code failed before any function was tested."""
    if ASKS_ON_IMPORT in crash.report:
        return DriverFault.READS_ON_IMPORT
    own_frames = [frame for frame in crash.frames if frame.file == source.entry]
    was_importing = any(frame.is_top_level for frame in own_frames)
    if not was_importing or driver.is_script or crash.exception in _BROKEN_MODULES:
        return None
    if crash.exception == "NameError" and len(own_frames) == 1:
        return None
    return DriverFault.FAILS_ON_IMPORT


def _fault_outside_solution(crash: Crash, tree: ast.Module, driver: Driver) -> DriverFault:
    """Return the fault for a crash that has frames of the driver, and none of the solution."""
    if _is_missing_from_solution(crash, driver):
        return DriverFault.LACKS_NAME
    if crash.exception in _MISTAKES_OF_DRIVER and crash.frames[-1].file == DRIVER_PATH:
        return DriverFault.DRIVER
    if crash.miscalled in _definitions_by_name(tree):
        return DriverFault.PARAMETERS
    if crash.involves_none and _tested_without_result(tree, driver):
        return DriverFault.NO_RESULT
    return DriverFault.UNKNOWN


def _is_missing_from_solution(crash: Crash, driver: Driver) -> bool:
    if crash.missing and crash.exception == "NameError":
        # After `from solution import *`, or in `eval`, a missing function is an unknown name.
        is_in_eval = crash.frames[-1].file.startswith("<")
        return crash.missing in driver.names or is_in_eval
    return crash.missing_from == MODULE


def _definition_at_fault(
    fault: DriverFault, crash: Crash, tree: ast.Module, driver: Driver
) -> DefinitionNode | None:
    if fault is DriverFault.LACKS_NAME and crash.missing:
        return meant_as(crash.missing, tree, driver)
    if fault is DriverFault.PARAMETERS and crash.miscalled:
        return _definitions_by_name(tree)[crash.miscalled]
    if fault is DriverFault.NO_RESULT:
        suspects = _tested_without_result(tree, driver)
        return suspects[0] if len(suspects) == 1 else None
    return None


def _definitions_by_name(tree: ast.Module) -> dict[str, DefinitionNode]:
    return {found.name: found for found in definitions(tree)}


def _tested_without_result(tree: ast.Module, driver: Driver) -> list[DefinitionNode]:
    """Return the functions that the driver may call and that may return None.

    A function that has returned leaves no frame, so only its source can show this.
    """
    own = _definitions_by_name(tree)
    tested = driver.names or own
    return [found for name, found in own.items() if name in tested and may_return_none(found)]


def meant_as(name: str, tree: ast.Module, driver: Driver) -> DefinitionNode | None:
    """Return the definition that was probably meant as `name`, which the driver did not find.

    Its name may be misspelt, or it may stand inside another function or a class.
    """
    import difflib

    spare = {
        _loose_spelling(found.name): found
        for found in definitions(tree)
        if (found.name == name or found.name not in driver.names) and not is_empty(found)
    }
    close = difflib.get_close_matches(_loose_spelling(name)[:100], spare, n=1, cutoff=0.7)
    return spare[close[0]] if close else None


def _loose_spelling(name: str) -> str:
    return name.lower().replace("_", "")
