"""The hints for a Python solution whose functions are called by the problem's `driver.py`."""

from types import MappingProxyType

from judge.languages.crash import Crash
from judge.languages.python.driver import has_left_early
from judge.model.diagnosis import DriverFault, Hint
from judge.model.program import Driver
from judge.model.result import RunOutcome

_GUARD = 'Put your own tests under `if __name__ == "__main__":`, or remove them.'

PARAMETERS = Hint(
    "parameters differ from the statement's",
    "The driver calls this function as the statement describes it, and its parameters do not "
    "fit. Compare them with the statement's.",
)
NO_RESULT = Hint(
    "gives the driver None",
    "The driver got None from your function. `return` the answer on every way through it: "
    "printing it is not enough.",
)
IN_DRIVER = Hint(
    "crashes the driver",
    "The crash is in the problem's driver, not on a line of yours. Check that your function "
    "returns the type that the statement asks for, and reads only the input that it should. "
    "If it does, tell your teacher: the driver may be at fault.",
)
DRIVER_FAULT = Hint(
    "the driver is at fault", "This is no fault of the solution. The problem's setter must fix it."
)
RUNS_ON_IMPORT = Hint(
    "fails while it is imported",
    "The driver imports your file to call its functions, and the code outside them ran and "
    f"failed first. {_GUARD}",
)
READS_ON_IMPORT = Hint(
    "reads input outside its functions",
    "The driver imports your file and calls its functions, so there is no input for the code "
    f"outside them. {_GUARD}",
)
EXITS = Hint(
    "ends the program itself",
    "exit() also ends the code that called yours, before it has your result. Use `return` instead.",
)
_FOR_FAULT = MappingProxyType(
    {
        DriverFault.PARAMETERS: PARAMETERS,
        DriverFault.NO_RESULT: NO_RESULT,
        DriverFault.DRIVER: DRIVER_FAULT,
        DriverFault.READS_ON_IMPORT: READS_ON_IMPORT,
        DriverFault.FAILS_ON_IMPORT: RUNS_ON_IMPORT,
        DriverFault.UNKNOWN: IN_DRIVER,
    }
)


def for_crash(crash: Crash, driver: Driver) -> Hint | None:
    if crash.driver_fault is DriverFault.LACKS_NAME:
        # Name it only if the driver's source does: a name from a run could reveal a secret case.
        what = crash.missing if crash.missing in driver.names else "a function"
        return Hint(
            "lacks a function that the driver calls",
            f"The driver needs {what} from your file, and does not find it. Spell the name as "
            "the statement does, capitals included, and start its `def` at the left margin.",
        )
    if crash.driver_fault:
        return _FOR_FAULT[crash.driver_fault]
    return EXITS if crash.exception == "SystemExit" else None


def for_wrong_answer(outcome: RunOutcome) -> Hint | None:
    return EXITS if has_left_early(outcome) else None
