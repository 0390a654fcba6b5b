"""Choose the hint for a failed Python program, from the `python_*` modules beside this one."""

from collections.abc import Callable, Iterable

from judge.diagnose.hints import (
    output,
    python_crashes,
    python_source,
    python_syntax,
    rows,
    signals,
    texts,
    values,
)
from judge.diagnose.hints.language import NO_CODE, LanguageHints
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Program, Source
from judge.model.result import RunOutcome

_EXIT_CODE = Hint(
    signals.EXIT_CODE.label, f"{signals.EXIT_CODE.text} Check any call of sys.exit()."
)
_INTERPRETER_CRASH = Hint(
    "crashes the interpreter",
    "The interpreter itself crashed. Look for a very deep recursion under a raised "
    "sys.setrecursionlimit, or for a module such as ctypes that reaches into memory.",
)


class PythonHints(LanguageHints):
    family = "python"
    advice = (
        (texts.PROMPT, "Call input() with nothing in it, and print nothing before it."),
        (rows.ONE_PER_LINE, "Use print(*row)."),
        (rows.AS_LIST, "Use print(*row)."),
        (rows.NO_SPACES, "For a list of them, use print(*row)."),
        (rows.BOOLEANS, "Use int(value)."),
        (rows.FLOATS, "Use // or int()."),
        (output.DEBUG_LINES, "Debugging output can go to print(..., file=sys.stderr)."),
        (values.OBJECT, "Call a function with ( ), and unpack a map or a generator: print(*x)."),
        (values.BRACKETS, "A list has [ ], a tuple ( ) and a set { }; print(*x) shows none."),
        (values.DECIMALS, 'f"{x:.2f}" has two decimals.'),
        (values.LEADING_ZEROS, 'f"{n:02}" pads to two digits, and f"{n}" does not pad.'),
    )

    def has_no_code(self, source: Source) -> bool:
        return python_source.has_no_code(source)

    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        return python_syntax.hint_for(error.cause, source.main_text) if error.cause else None

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        if not crash:
            return self._for_end_without_traceback(outcome, program)
        if self.has_no_code(program.source):
            return NO_CODE
        if driver := program.source.driver:
            from judge.diagnose.hints import python_driver

            if hint := python_driver.for_crash(crash, driver):
                return hint
        return python_crashes.hint_for(crash, outcome, program)

    def _for_end_without_traceback(self, outcome: RunOutcome, program: Program) -> Hint | None:
        if hint := python_crashes.hint_for_silent_exit(outcome, program):
            return hint
        if self.has_no_code(program.source):
            return NO_CODE
        if outcome.stopped:
            return None
        if outcome.exit_code > 0:
            return _EXIT_CODE
        return _INTERPRETER_CRASH if signals.used_bad_memory(outcome) else None

    def for_wrong_answer(
        self,
        source: Source,
        outcome: RunOutcome,
        outputs: tuple[bytes, bytes],
        passes: Callable[[bytes], bool],
    ) -> Hint | None:
        if python_source.is_called_by_driver(source):
            from judge.diagnose.hints import python_driver

            if hint := python_driver.for_wrong_answer(outcome):
                return hint
        return python_source.hint_for(source, outcome, *outputs, passes)

    def printed_texts(self, source: Source) -> Iterable[texts.PrintedText]:
        return python_source.printed_texts(source)
