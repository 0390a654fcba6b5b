"""Hints for what gcc's warnings, and a run with its checks, find in a program that failed."""

from collections.abc import Sequence

from judge.diagnose.hints import signals
from judge.diagnose.hints.language import Rules, first_match
from judge.model.diagnosis import Hint, Notice, Place

UNSET_CONFIRMED = Hint(
    "variable read before it is set",
    "A local variable or array is read before it is given a value: with all of them starting at "
    "0, this case passes. Set each one first, and end each string with '\\0'.",
)
UNSET = Hint(
    "variable read before it is set",
    "The compiler warns of a variable that is read before it is given a value. It then holds "
    "whatever was in memory, not 0.",
)
INDEX = Hint(
    "index out of range",
    "On this case the program goes outside an array or a container. Indexes run from 0 to the "
    "size minus 1, and nothing stops a program that goes past them.",
)
OVERFLOW = Hint(
    "integer overflow",
    "On this case a number grows past what its type holds: about 2 billion for an int, and 19 "
    "digits for a long long.",
)
ARRAY_SIZE = Hint(
    "impossible size",
    "On this case an array is declared with a size that is not positive. Read the size first.",
)
NO_RETURN = Hint(
    "return missing", "A function that must return a value reaches its end without a return."
)
NULL = Hint(
    "uses a null pointer",
    "The program uses a pointer that is null: one that was never set, or the result of a call "
    "that failed, such as fopen or malloc.",
)
NO_MEMORY = Hint(
    "uses memory that it was refused",
    "A request for memory failed and gave a null pointer, which the program then used. Ask for "
    "less: check the size that is passed to malloc.",
)
END_OF_INPUT = Hint(
    "reads on at the end of the input",
    "A loop keeps reading after the input has ended. There getchar() and scanf() return EOF at "
    "once, every time: stop on it, and keep getchar's result in an int.",
)
NO_ADDRESS = Hint(
    "value given where an address is needed",
    "A format asks for an address and gets a value. scanf needs & before a number or a char, and "
    "%s needs a string, not one character.",
)
FORMAT = Hint(
    "format does not fit its argument",
    "A format of printf or scanf does not fit its argument: see the compiler's warning. %d is for "
    "an int and %f for a float; scanf needs %lf for a double; printf takes values, with no &.",
)
ASSIGNS = Hint(
    "= in a condition",
    "A condition assigns with =: see the compiler's warning. To compare, write ==. To assign and "
    "then compare, put the assignment in brackets.",
)
COMPARES_TEXT = Hint(
    "compares with a string's address",
    "A comparison has an address on one side: see the compiler's warning. One character is "
    "written in single quotes, and strings are compared with strcmp.",
)
NUMBER_FOR_POINTER = Hint(
    "value given where an address is needed",
    "A number or a char is given where an address is needed: see the compiler's warning. An array "
    "is passed by its name alone, and a string is written in double quotes.",
)

_FAULTS: Rules = (
    (r"^end-of-input:", END_OF_INPUT),
    (r"^no-memory:", NO_MEMORY),
    (r"^null:", NULL),
    (r"^container:|out of bounds", INDEX),
    (r"signed integer overflow", OVERFLOW),
    (r"division by zero", signals.ZERO_DIVISION),
    (r"variable length array bound", ARRAY_SIZE),
    (r"without returning a value", NO_RETURN),
)
_VALUE_FOR_ADDRESS = r"^format: .* of type '[^']*\*', but argument \d+ has type '[^'*]*'"
# These warnings nearly always mean a mistake. A long that is printed with %d often does no harm.
_WARNINGS: Rules = (
    (_VALUE_FOR_ADDRESS, NO_ADDRESS),
    (r"^format: .* of type '(double|float)[^']*', but .* type '[^']*(int|char)", FORMAT),
    (r"^format: .* of type '[^']*int[^']*', but .* type '(double|float)", FORMAT),
    (r"^format: .* of type 'float ?\*', but .* 'double ?\*'|^format: .* a matching", FORMAT),
    (r"^format: .* of type '[^'*]*', but argument \d+ has type '[^']*\*'", FORMAT),
    (r"^uninitialized:", UNSET),
    (r"^parentheses: .* assignment used as truth value", ASSIGNS),
    (r"comparison between pointer and integer|comparison with string literal", COMPARES_TEXT),
)
_WARNINGS_AT_CRASH: Rules = (
    *_WARNINGS,
    (r"^maybe-uninitialized:", UNSET),
    (r"makes pointer from integer", NUMBER_FOR_POINTER),
)


def hint_for(fault: Notice | None, warnings: Sequence[Notice], end: Place | None) -> Hint | None:
    """Return the hint for the best evidence. `end` is the line at which the program crashed.

    A warning about that line comes first, then the fault that a checked run found. Other warnings
    count only if the program did not crash.
    """
    evidence = [(_WARNINGS_AT_CRASH, warning) for warning in warnings if warning.place == end]
    if fault:
        evidence.append((_FAULTS, fault))
    if not end:
        evidence += [(_WARNINGS, warning) for warning in warnings]
    hints = (first_match(rules, f"{notice.name}: {notice.text}") for rules, notice in evidence)
    return next(filter(None, hints), None)
