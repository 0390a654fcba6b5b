"""Hints for words of a program's own in its output: prompts, and labels around the answer."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from judge.model.diagnosis import Hint

PROMPT = Hint(
    "prints a prompt",
    "The program prints a prompt before it reads, and that counts as output. Nobody is there to "
    "see it: read the input without asking for it.",
)
PRINTED_PROMPT = Hint(
    PROMPT.label,
    'The program prints a prompt before it reads. Here a prompt within input("...") is ignored, '
    "but one that print() writes counts as output: move it into input(), or drop it.",
)
LABELS = Hint(
    "prints words around the answer",
    "The program prints words of its own around the answer; without them, this case passes. "
    "Print only what the statement asks for.",
)

_PLACEHOLDER = re.compile(rb"%[-+0-9.]*[lhz]*[a-zA-Z]|\{[^{}]*\}")
_MAX_TEXTS = 50
_QUESTION_MARKS = (b":", b"?", b">")
_LINE_ENDINGS = frozenset({"std", "endl", "flush", "stdout"})
_CONDITIONS = frozenset({"if", "else", "case"})


class PrintedText(Struct, frozen=True):
    """A text in the source, where the program prints."""

    text: bytes
    """It may have placeholders, such as %d or {}."""
    precedes_read: bool = False
    """It is the last thing printed before a read."""
    is_surely_prompt: bool = False


def hint_for(
    texts: Iterable[PrintedText], expected: bytes, actual: bytes, passes: Callable[[bytes], bool]
) -> Hint | None:
    foreign = [
        (text, words)
        for text in list(dict.fromkeys(texts))[:_MAX_TEXTS]
        if (words := _fixed_words(text)) and words in actual and words not in expected
    ]
    prompts = [text for text, _ in foreign if text.precedes_read]
    if any(text.is_surely_prompt for text in prompts):
        return PROMPT
    if prompts and expected.strip() and passes(_without(prompts, actual)):
        return PROMPT
    # Where the rest is wrong too, a last answer before a loop's next read could pass for one.
    for text, words in foreign:
        is_sentence = len(words.split()) > 2 and words == text.text.strip()
        asks = is_sentence or text.text.rstrip().endswith(_QUESTION_MARKS)
        if text.precedes_read and asks and actual.lstrip().startswith(words):
            return PROMPT
    # A single word on a line of its own is more likely a second answer, as `no` after `yes`.
    lines = set(map(bytes.strip, actual.splitlines()))
    labels = [t for t, words in foreign if t in prompts or b" " in words or words not in lines]
    if labels and expected.strip() and passes(_without(labels, actual, keep_values=True)):
        return PROMPT if prompts else LABELS
    return None


def _fixed_words(text: PrintedText) -> bytes:
    """Its longest fixed part, unless that is only a separator or a number."""
    longest = max(map(bytes.strip, _PLACEHOLDER.split(text.text)), key=len)
    return longest if text.is_surely_prompt or re.search(rb"[A-Za-z?>\x80-\xff]", longest) else b""


def _without(texts: list[PrintedText], output: bytes, *, keep_values: bool = False) -> bytes:
    for text in sorted(texts, key=lambda text: -len(text.text)):
        parts = _PLACEHOLDER.split(text.text)
        # Atomic, so that no text in a source can make the search take long.
        pattern = re.escape(parts[0]) + b"".join(
            rb"(?>(\S{1,40}?)%s)" % re.escape(part) if part else rb"(\S{1,40}+)"
            for part in parts[1:]
        )
        if keep_values and not text.precedes_read and len(parts) > 1:
            end = b"\n" * text.text.endswith(b"\n")
            template = b" ".join(rb"\g<%d>" % n for n in range(1, len(parts))) + end
            output = re.sub(pattern, template, output)
        else:
            output = re.sub(rb"(?m)^%s\n|%s" % (pattern, pattern), b"", output)
    return output


def texts_among_tokens(
    source: bytes, writers: frozenset[str], readers: frozenset[str]
) -> Iterator[PrintedText]:
    """Of a language that looks like C."""
    from judge.syntax.statements import statements

    pending: list[bytes] = []
    for statement in statements(source):
        reads, writes = (not names.isdisjoint(statement.names) for names in (readers, writers))
        if reads or writes or statement.closes_block:
            yield from (PrintedText(text, precedes_read=reads) for text in pending)
            pending = []
        if writes and statement.strings:
            last = statement.strings[-1].rstrip()
            ends_in_text = set(statement.names_at_end) <= _LINE_ENDINGS or (
                b"%" in last and last.endswith(_QUESTION_MARKS)
            )
            if ends_in_text and _CONDITIONS.isdisjoint(statement.names):
                pending = statement.strings
            else:
                yield from map(PrintedText, statement.strings)
    yield from map(PrintedText, pending)
