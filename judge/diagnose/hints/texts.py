"""The hints for a program that prints words of its own: prompts, or labels around the answer."""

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
    """A string constant that the program prints."""

    text: bytes
    """The string, which may have placeholders such as %d or {}."""
    precedes_read: bool = False
    """True if it is the last thing that the program prints before it reads input."""
    is_surely_prompt: bool = False


def hint_for(
    texts: Iterable[PrintedText],
    expected: bytes,
    actual: bytes,
    passes: Callable[[bytes], bool],
    prompt_hint: Hint,
) -> Hint | None:
    """Return `prompt_hint` or LABELS, if texts from the source are what makes the output wrong."""

    def passes_without(unwanted: list[PrintedText], *, keep_values: bool = False) -> bool:
        if not (unwanted and expected.strip()):
            return False
        return passes(_without(unwanted, actual, keep_values=keep_values))

    extra = _only_in_output(texts, expected, actual)
    prompts = [text for text in extra if text.precedes_read]
    if any(text.is_surely_prompt for text in prompts) or passes_without(prompts):
        return prompt_hint
    if any(_opens_with_question(actual, text) for text in prompts):
        return prompt_hint
    lines = set(map(bytes.strip, actual.splitlines()))
    labels = [text for text in extra if _may_be_label(text, lines)]
    if passes_without(labels, keep_values=True):
        return prompt_hint if prompts else LABELS
    return None


def _only_in_output(
    texts: Iterable[PrintedText], expected: bytes, actual: bytes
) -> list[PrintedText]:
    """Return the texts whose words are in the program's output, and not in the answer."""
    found = []
    for text in list(dict.fromkeys(texts))[:_MAX_TEXTS]:
        words = _fixed_words(text)
        if words and words in actual and words not in expected:
            found.append(text)
    return found


def _opens_with_question(output: bytes, text: PrintedText) -> bool:
    """True if the output starts with this text, and the text is a sentence or a question.

    This strict test is for an output that is wrong in other ways too. With a looser one, an answer
    that is printed before a loop's next read could be taken for a prompt.
    """
    words = _fixed_words(text)
    is_sentence = len(words.split()) > 2 and words == text.text.strip()
    asks = is_sentence or text.text.rstrip().endswith(_QUESTION_MARKS)
    return asks and output.lstrip().startswith(words)


def _may_be_label(text: PrintedText, output_lines: set[bytes]) -> bool:
    # A single word on a line of its own is more likely a second answer, as `no` after `yes`.
    words = _fixed_words(text)
    return text.precedes_read or b" " in words or words not in output_lines


def _fixed_words(text: PrintedText) -> bytes:
    """Return the text's longest part between placeholders, unless it is a separator or a number."""
    longest = max(map(bytes.strip, _PLACEHOLDER.split(text.text)), key=len)
    return longest if text.is_surely_prompt or re.search(rb"[A-Za-z?>\x80-\xff]", longest) else b""


def _without(texts: list[PrintedText], output: bytes, *, keep_values: bool = False) -> bytes:
    """Return the output without these texts. `keep_values` keeps what filled their placeholders."""
    for text in sorted(texts, key=lambda text: -len(text.text)):
        parts = _PLACEHOLDER.split(text.text)
        # The groups are atomic, so that no string in a source can make the search slow.
        pattern = re.escape(parts[0]) + b"".join(
            rb"(?>(\S{1,40}?)%s)" % re.escape(part) if part else rb"(\S{1,40}+)"
            for part in parts[1:]
        )
        if keep_values and not text.precedes_read and len(parts) > 1:
            end = b"\n" if text.text.endswith(b"\n") else b""
            template = b" ".join(rb"\g<%d>" % n for n in range(1, len(parts))) + end
            output = re.sub(pattern, template, output)
        else:
            output = re.sub(rb"(?m)^%s\n|%s" % (pattern, pattern), b"", output)
    return output


def texts_among_tokens(
    source: bytes, writers: frozenset[str], readers: frozenset[str]
) -> Iterator[PrintedText]:
    """Yield the printed texts of a source in a language that looks like C.

    `writers` and `readers` are the names by which that language prints and reads.
    """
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
