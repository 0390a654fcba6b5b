"""The errors of a build that joins a solution with a driver, in any compiled language."""

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.languages.places import escaped, place_in
from judge.model.diagnosis import Cause, CompileError, DriverFault, Kind
from judge.model.program import CompiledDriver, Source
from judge.text import shorten, visible


def broken_driver(driver: CompiledDriver, reason: str) -> JudgeError:
    return JudgeError(
        f"the problem's {driver.name} does not compile: {reason}. This is no fault of the "
        "solution, and the problem's setter must fix it"
    )


def lacks_name(error: CompileError, name: str, prototype: str = "") -> CompileError:
    """Return the error for a solution that does not define a name which the driver uses."""
    message = f"the driver needs {visible(name)}, which the solution does not define"
    return _described(error, message, name, prototype, DriverFault.LACKS_NAME)


def other_parameters(
    error: CompileError, name: str, prototype: str, source: Source, file: str, line: int
) -> CompileError:
    """Return the error for a function on this line that the driver cannot call as it is."""
    message = f"{visible(file)}:{line}: {visible(name)} is not declared as the driver calls it"
    error = _described(error, message, name, prototype, DriverFault.PARAMETERS)
    cause = error.cause or Cause(Kind.LINK)
    return replace(error, cause=replace(cause, place=escaped(place_in(source, file, line))))


def misfit(error: CompileError) -> CompileError:
    """Return an error outside the student's lines, of which either party may be the cause."""
    return replace(error, driver_fault=DriverFault.UNKNOWN)


def _described(
    error: CompileError, message: str, name: str, prototype: str, fault: DriverFault
) -> CompileError:
    """Put our message before the compiler's. A prototype says more than a linker's lines do."""
    details = f"{error.message}\n{error.details}".strip()
    if prototype:
        details = f"The driver expects: {shorten(visible(prototype), 200)}"
    missing = (visible(name), *(other for other in error.missing if other != name))
    return replace(error, message=message, details=details, missing=missing, driver_fault=fault)
