"""The hints for a solution in C, C++ or Java that does not build with the problem's driver."""

from judge.model.diagnosis import CompileError, DriverFault, Hint

_PARAMETERS = Hint(
    "declared otherwise than in the statement",
    "The driver calls this function as the statement declares it. Give it exactly those "
    "parameters and that result type. In C and C++ it must not be static or inline; in Java it "
    "must not be private, and is static if the statement says so.",
)
_IN_DRIVER = Hint(
    "does not fit the driver",
    "The error is in the problem's driver, which is built with your code. Check that your names "
    "and types are those of the statement. If they are, tell your teacher: the driver may be at "
    "fault.",
)


def for_compile_error(error: CompileError) -> Hint:
    if error.driver_fault is DriverFault.LACKS_NAME:
        return Hint(
            "lacks a function that the driver calls",
            f"The problem's driver starts the program, and needs {error.missing[0]} from your "
            "code. Spell the name as the statement does, capitals included. Define all that the "
            "statement asks for, even what you have not finished.",
        )
    return _PARAMETERS if error.driver_fault is DriverFault.PARAMETERS else _IN_DRIVER
