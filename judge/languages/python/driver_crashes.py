"""Why a problem's driver crashed while it tested a solution."""

import ast
import re

from msgspec.structs import replace

from judge.languages.crash import Crash
from judge.languages.places import place_in
from judge.languages.python.definitions import Definition, definitions, meant_as
from judge.languages.python.guest.start import ASKS_ON_IMPORT, BEFORE_SOLUTION
from judge.languages.python.outline import parse
from judge.model.diagnosis import DriverFault
from judge.model.program import DRIVER_PATH, Driver, Source

_LACK = r"module 'solution' has no attribute '(\w+)'|cannot import name '(\w+)' from 'solution'"
_CALL = r"TypeError: (?:\w+\.)*(\w+)\(\) (?:takes|missing|got)"
_DRIVERS_OWN = ("NameError", "UnboundLocalError", "ModuleNotFoundError")
_BROKEN_MODULES = (
    "ModuleNotFoundError",
    "ImportError",
    "SyntaxError",
    "IndentationError",
    "TabError",
)
_AT_TOP = r'^  File "%s", line \d+, in <module>'


def with_driver_fault(crash: Crash, stderr: str, source: Source, driver: Driver) -> Crash:
    if crash.place:
        return replace(crash, driver_fault=_fault_on_import(crash, stderr, source, driver))
    if any(frame.file == DRIVER_PATH for frame in crash.frames):
        return _outside_solution(crash, stderr, source, driver)
    return crash


def _fault_on_import(
    crash: Crash, stderr: str, source: Source, driver: Driver
) -> DriverFault | None:
    """Whether the code outside the solution's functions failed, before any of them was tested."""
    if ASKS_ON_IMPORT in crash.report:
        return DriverFault.READS_ON_IMPORT
    last_traceback = stderr.rpartition("Traceback (most recent call last):")[2]
    was_importing = re.search(_AT_TOP % re.escape(source.entry), last_traceback, re.M)
    if not was_importing or driver.is_script or crash.exception in _BROKEN_MODULES:
        return None
    own_frames = [frame for frame in crash.frames if frame.file == source.entry]
    if crash.exception == "NameError" and len(own_frames) <= 1:
        return None
    return DriverFault.FAILS_ON_IMPORT


def _outside_solution(crash: Crash, stderr: str, source: Source, driver: Driver) -> Crash:
    """The crash gets the definition that is at fault as its place, where one can be named."""
    tree = parse(source.main_text) or ast.Module([], [])

    def at(fault: DriverFault, found: Definition | None, missing: str | None = None) -> Crash:
        place = found and place_in(source, source.entry, found.lineno)
        return replace(crash, driver_fault=fault, place=place, missing=missing)

    if BEFORE_SOLUTION in stderr:
        return at(DriverFault.DRIVER, None)
    file = crash.frames[-1].file
    # After `from solution import *`, or in `eval`, a function that is lacking is only a name.
    is_asked = crash.exception == "NameError" and (crash.missing in driver.names or file[0] == "<")
    if crash.missing and (is_asked or re.search(_LACK, crash.report)):
        return at(DriverFault.LACKS_NAME, meant_as(crash.missing, tree, driver), crash.missing)
    if crash.exception in _DRIVERS_OWN and file == DRIVER_PATH:
        return at(DriverFault.DRIVER, None)
    own = {found.name: found for found in definitions(tree)}
    if (call := re.match(_CALL, crash.report)) and call[1] in own:
        return at(DriverFault.PARAMETERS, own[call[1]])
    asked = (found for name, found in own.items() if name in (driver.names or own))
    if "NoneType" in crash.report and (silent := list(filter(_may_give_none, asked))):
        return at(DriverFault.NO_RESULT, silent[0] if len(silent) == 1 else None)
    return at(DriverFault.UNKNOWN, None)


def _may_give_none(found: Definition) -> bool:
    if isinstance(found, ast.ClassDef):
        return False
    values = [node.value for node in ast.walk(found) if isinstance(node, ast.Return)]
    gives_none = (v is None or (isinstance(v, ast.Constant) and v.value is None) for v in values)
    return any(gives_none) or not _always_leaves(found.body)


def _always_leaves(block: list[ast.stmt]) -> bool:
    ends = [block]
    for end in ends:
        match end[-1:]:
            case [ast.If(_, body, otherwise)]:
                ends += body, otherwise
            case [ast.Return() | ast.Raise()]:
                pass
            case _:
                return False
    return True
