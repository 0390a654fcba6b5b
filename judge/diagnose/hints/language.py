"""The hints that depend on a program's language."""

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


class LanguageHints:
    """As it stands, for a language of which nothing is known."""

    family = ""
    """The name of the `Family` that they are for."""
    advice: tuple[tuple[Hint, str], ...] = ()
    """What to add, in this language, to a hint that serves them all."""

    def worded(self, hint: Hint) -> Hint:
        more = dict(self.advice).get(hint)
        return replace(hint, text=f"{hint.text} {more}") if more else hint

    def has_no_code(self, source: Source) -> bool:
        """Whether the main file has only comments, as far as its name tells its language."""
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
        """For any run that kept to its limits and failed."""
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
        """What only the source shows. `outputs` are the heads of the answer and of its own."""
        return None

    def printed_texts(self, source: Source) -> Iterable[PrintedText]:
        return ()
