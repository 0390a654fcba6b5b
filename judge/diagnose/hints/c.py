"""Choose the hint for a C or C++ program that does not compile, or that crashes."""

from collections.abc import Iterator

from judge.diagnose.hints import c_syntax, output, signals, values
from judge.diagnose.hints.language import NO_CODE, LanguageHints, Rules, first_match
from judge.diagnose.hints.texts import PrintedText, texts_among_tokens
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Program, Source
from judge.model.result import RunOutcome

_EXCEPTIONS: Rules = (
    (
        r"std::out_of_range",
        Hint(
            "index or value out of range",
            "at() or substr() was given a position or a key that is not there, or stoi() a "
            "number that is too large for its type.",
        ),
    ),
    (
        r"std::invalid_argument",
        Hint("invalid argument", "A function refused its argument, as stoi() does a non-number."),
    ),
    (
        r"std::(length_error|bad_array_new_length)",
        Hint(
            "impossible size",
            "A vector, string or array was given a negative or huge size. Check that the size "
            "was read before it is used.",
        ),
    ),
    (r"", Hint("uncaught exception", "An exception was thrown, and no catch block took it.")),
)
_ABORTS: Rules = (
    (
        r"Assertion .* failed",
        Hint("failed assert", "The condition of an assert was false, which stops the program."),
    ),
    (
        r"stack smashing detected|buffer overflow detected",
        Hint("writes past an array", "The program wrote past the end of an array. Check its size."),
    ),
    (
        r"(free|malloc|realloc|munmap_chunk)\(\): |double free|corrupted ",
        Hint(
            "damages the heap",
            "Memory was freed twice, freed without having been allocated, or written past its end.",
        ),
    ),
)
_RETURN_VALUE = Hint(
    "exit code is not 0",
    "The program ended with a code other than 0, which counts as a crash. Declare int main, end "
    "it with return 0, and check any call of exit().",
)
_WRITERS = frozenset({"printf", "puts", "fputs", "fprintf", "cout"})
_READERS = frozenset({"scanf", "fscanf", "getchar", "getc", "fgetc", "fgets", "gets", "getline"})


class CHints(LanguageHints):
    family = "c"
    advice = (
        (output.DEBUG_LINES, 'Debugging output can go to fprintf(stderr, "...").'),
        (
            output.NOT_UTF_8,
            "Look for EOF printed as a character, a char that was never set or was computed "
            "wrongly, or a string without its closing '\\0'.",
        ),
        (values.NUL, "Stop before the '\\0' that ends a string."),
        (values.DECIMALS, 'printf("%.2f") prints two decimals.'),
        (values.LEADING_ZEROS, 'printf("%02d") pads to two digits, and "%d" does not pad.'),
    )

    def has_no_code(self, source: Source) -> bool:
        from judge.diagnose.hints import c_source

        return c_source.has_no_code(source)

    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        from judge.diagnose.hints import c_source

        if not error.cause:
            return None
        if c_source.has_lookalike_up_to(error.cause.place, source):
            return c_syntax.STRAY
        hint = first_match(c_syntax.RULES, error.cause.detail)
        return NO_CODE if hint is c_syntax.NO_MAIN and self.has_no_code(source) else hint

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        if crash:
            return first_match(_EXCEPTIONS, crash.exception)
        hint = None if outcome.stopped else signals.hint_for(outcome)
        if hint is signals.ABORTED:
            return first_match(_ABORTS, outcome.stderr.decode(errors="replace")) or hint
        return _RETURN_VALUE if hint is signals.EXIT_CODE else hint

    def printed_texts(self, source: Source) -> Iterator[PrintedText]:
        return texts_among_tokens(source.main_text, _WRITERS, _READERS | {"cin"})
