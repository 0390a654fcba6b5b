"""The base class for the hints that depend on a program's language, and what they share."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.diagnose.hints import signals
from judge.diagnose.hints.texts import PrintedText
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Program, Source
from judge.model.result import RunOutcome

NO_FINAL_NEWLINE = Hint(
    "needs a line end after the input",
    "This input does not end with a line end, and with one added the case passes. Check what "
    "the program does when the input ends right after its last character.",
)
NO_CODE = Hint(
    "no code in the file",
    "The file is empty, or has only comments. Check that it was saved, and is the right file.",
)

_MAX_LEXED_BYTES = 8 << 10


Rules = tuple[tuple[str, Hint], ...]
"""Each rule is a pattern for a tool's message, and its hint. The first rule that matches counts."""


def first_match(rules: Rules, message: str) -> Hint | None:
    return next((hint for pattern, hint in rules if re.search(pattern, message)), None)


class LanguageHints:
    """The hints of one family of languages. This base class serves any unknown language."""

    family = ""
    """The name of the `Family` that these hints are for."""
    advice: tuple[tuple[Hint, str], ...] = ()
    """The general hints to which this language adds a sentence, each with that sentence."""

    def worded(self, hint: Hint) -> Hint:
        """Return a general hint with this language's advice added, if it has any.

        Pass the constant itself and not a copy, because hints are matched by identity.
        """
        for general, advice in self.advice:
            if general is hint:
                return replace(hint, text=f"{hint.text} {advice}")
        return hint

    def has_no_code(self, source: Source) -> bool:
        """True if the main file is empty or has only comments. Its name decides the lexer."""
        from pygments.lexers import find_lexer_class_for_filename
        from pygments.token import Comment

        text = as_utf8(source.main_text).decode("utf-8-sig", errors="replace")
        if not text.strip():
            return True
        lexer = find_lexer_class_for_filename(source.entry)
        if lexer is None or len(text) > _MAX_LEXED_BYTES:
            return False
        comments = (Comment, Comment.Single, Comment.Multiline, Comment.Hashbang)
        return all(kind in comments or not word.strip() for kind, word in lexer().get_tokens(text))

    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        return NO_CODE if self.has_no_code(source) else None

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        """Return the hint for a run that failed within its limits, with or without a crash."""
        if self.has_no_code(program.source):
            return NO_CODE
        return None if outcome.stopped else signals.hint_for(outcome)

    def for_wrong_answer(
        self,
        source: Source,
        outcome: RunOutcome,
        outputs: tuple[bytes, bytes],
        passes: Callable[[bytes], bool],
    ) -> Hint | None:
        """Return a hint for a mistake that only the source shows.

        `outputs` are the first bytes of the answer and of the program's output.
        """
        return None

    def printed_texts(self, source: Source) -> Iterable[PrintedText]:
        """Return the string constants that the program prints."""
        return ()
