"""Choose the hint for a Java program that does not compile, or that crashes."""

from collections.abc import Iterator

from judge.diagnose.hints import c_syntax, output, rows, signals, values
from judge.diagnose.hints.language import NO_CODE, LanguageHints, Rules, first_match
from judge.diagnose.hints.texts import PrintedText, texts_among_tokens
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Program, Source
from judge.model.result import RunOutcome

UNDECLARED = Hint(
    "name not declared",
    "That name is not known where it is used. Check its spelling and capitals, declare it in a "
    "block that encloses this line, or add its import, such as import java.util.*;",
)
NO_PACKAGE = Hint(
    "imports a missing package",
    "There is no such package here. Check its spelling and capitals: only Java's own library and "
    "the files handed in can be used.",
)
UNSET = Hint(
    "variable may have no value",
    "On some path this variable is read before it is set. Give it a value where it is declared.",
)
NO_RETURN = Hint("return missing", "This method can reach its end without returning a value.")
NOT_STATIC = Hint(
    "instance member used from static code",
    "A static method, such as main, uses a member that needs an object. Declare that member "
    "static, or make an object with new.",
)
CHECKED = Hint(
    "exception not declared",
    "That call can throw a checked exception. Add it to the method's head, as in throws "
    "IOException, or catch it.",
)
UNREACHABLE = Hint(
    "unreachable statement", "That line can never run: it follows a return, break or endless loop."
)
OUT_OF_PLACE = Hint(
    "code out of place",
    "That cannot stand where it is. Check the braces before it: statements belong in methods, "
    "and methods in a class.",
)
NO_MAIN = Hint(
    "no main function", "Java starts at public static void main(String[] args), and found none."
)
_ERRORS: Rules = (
    (r"cannot find symbol", UNDECLARED),
    (r"package .* does not exist", NO_PACKAGE),
    (r"^';' expected", c_syntax.SEMICOLON),
    (r"^'[][(){}]'.* expected", c_syntax.BRACKET),
    (r"reached end of file", c_syntax.OPEN_BRACE),
    (r"^unclosed ", c_syntax.OPEN_QUOTE),
    (r"illegal character|unmappable", c_syntax.STRAY),
    (r"'else' without 'if'", c_syntax.LONE_ELSE),
    (r"might not have been initialized", UNSET),
    (r"missing return", NO_RETURN),
    (r"from a static context", NOT_STATIC),
    (r"unreported exception", CHECKED),
    (r"unreachable statement", UNREACHABLE),
    (r"already defined|duplicate ", c_syntax.DEFINED_TWICE),
    (r"cannot be applied|no suitable (method|constructor)", c_syntax.ARGUMENTS),
    (r"incompatible types|incomparable types|cannot be dereferenced", c_syntax.TYPES),
    (r"bad operand", c_syntax.OPERANDS),
    (r"^class, interface|illegal start of type", OUT_OF_PLACE),
    (r"", c_syntax.OTHER),
)
_EXCEPTIONS: Rules = (
    (
        r"IndexOutOfBounds",
        Hint(
            "index out of range",
            "An index is outside its array, list or string. They run from 0 to the length "
            "minus 1, and an empty one has none.",
        ),
    ),
    (
        r"NullPointer",
        Hint(
            "uses null",
            "A value is null: an object that was never made with new, a key that a map lacks, or "
            "readLine() at the end of the input.",
        ),
    ),
    (
        r"InputMismatch|NumberFormat",
        Hint(
            "text is not that kind of number",
            "The text that was read is not a number of that type. It may be a word, a decimal, a "
            "whole line, an empty one, or too large for an int.",
        ),
    ),
    (
        r"NoSuchElement|EmptyStack",
        Hint(
            "takes from what is empty",
            "Nothing was left to take: the input has ended, or a collection is empty. Make only "
            "one Scanner on System.in.",
        ),
    ),
    (
        r"ArithmeticException: .*by zero",
        Hint("division by zero", "An integer was divided by zero, with / or %."),
    ),
    (
        r"StackOverflow",
        Hint("recursion too deep", "The recursion overflowed the stack. Check that it ends."),
    ),
    (r"NegativeArraySize", Hint("impossible size", "An array was made with a negative size.")),
    (
        r"ConcurrentModification",
        Hint(
            "changes a collection while looping over it",
            "A collection was changed during a loop over it. Loop over a copy, or use removeIf.",
        ),
    ),
    (r"ClassCast", Hint("impossible cast", "An object was used as a type that it does not have.")),
    (
        r"FileNotFound|NoSuchFile",
        Hint(
            "reads a file instead of standard input",
            "There is no such file here. Read from standard input: System.in.",
        ),
    ),
    (
        r"",
        Hint(
            "uncaught exception",
            "An exception was thrown, and no catch block took it. Its name says what went wrong.",
        ),
    ),
)
_WRITERS = frozenset({"print", "println", "printf"})
_READERS = frozenset(
    {"read", "readLine", "next", "nextLine", "nextInt", "nextLong", "nextDouble", "nextFloat"}
)


class JavaHints(LanguageHints):
    family = "java"
    advice = (
        (output.DEBUG_LINES, "Debugging output can go to System.err."),
        (rows.FLOATS, "Keep them in an int or a long."),
        (values.DECIMALS, 'System.out.printf("%.2f", x) prints two decimals.'),
        (values.OBJECT, "For an array, print its elements in a loop."),
    )

    def has_no_code(self, source: Source) -> bool:
        from judge.diagnose.hints import c_source

        return c_source.has_no_code(source)

    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        from judge.diagnose.hints import c_source

        if not error.cause:
            return None
        if c_source.has_lookalike_at(error.cause.place, source):
            return c_syntax.STRAY
        return first_match(_ERRORS, error.cause.detail)

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        if crash:
            return first_match(_EXCEPTIONS, crash.report)
        if self.has_no_code(program.source):
            return NO_CODE
        if outcome.stderr.startswith(b"Error: Main method"):
            return NO_MAIN
        return signals.EXIT_CODE if outcome.exit_code > 0 and not outcome.stopped else None

    def printed_texts(self, source: Source) -> Iterator[PrintedText]:
        return texts_among_tokens(source.main_text, _WRITERS, _READERS)
