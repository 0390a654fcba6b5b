"""The hints for an output whose values are right, but are written or ordered in another way."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal

from judge.compare import compare
from judge.diagnose import lookalikes
from judge.model.diagnosis import Hint
from judge.model.problem import Comparison

NUL = Hint(
    "prints a NUL character",
    "The output has an invisible character with the code 0.",
    is_symptom=True,
)
OBJECT = Hint(
    "prints an object, not its contents",
    "The output has the description of an object where its contents should be.",
)
SPACING = Hint(
    "only the spacing is wrong",
    "The characters are right, but the spaces or line breaks between them are not.",
)
BRACKETS = Hint(
    "right values in the wrong brackets",
    "The values are right, but the brackets around them are not.",
)
PUNCTUATION = Hint(
    "right values with the wrong punctuation",
    "The values are right, but the punctuation between or around them is not. Copy the sample's.",
)
DECIMALS = Hint(
    "wrong number of decimals",
    "The numbers agree, but are printed with a different number of decimals.",
)
LEADING_ZEROS = Hint(
    "leading zeros differ", "The numbers are right, but the zeros in front of them are not."
)
REVERSED = Hint("values in reverse order", "The values are right, but in the reverse order.")
ORDER = Hint(
    "values in the wrong order",
    "The values are right, but not in the right order.",
    is_symptom=True,
)
LAST_MISSING = Hint(
    "last value missing",
    "The output is right until its last value, which is missing. Check where the loop stops, and "
    "what is still to be printed when it does.",
    is_symptom=True,
)
ONE_TOO_MANY = Hint(
    "one value too many",
    "The output is right, but then has one more value. Check where the loop stops, and what is "
    "printed after it.",
    is_symptom=True,
)

_VALUE = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|[^\W0-9]+")
_BRACKETS, _PUNCTUATION = frozenset("()[]{}"), frozenset(",.:;'\"=")
_NUMBER = re.compile(r"-?[0-9]{1,100}(?:\.[0-9]{1,100})?")
_OBJECT = re.compile(rb"<[^<>\n]{1,99} at 0x[0-9a-fA-F]+>|\[[IJDCZ]@[0-9a-f]{4}|;@[0-9a-f]{4}")


def strange_content(expected: bytes, actual: bytes) -> Iterator[Hint]:
    """Yield the hints for a NUL character or an object's description in the output."""
    if b"\0" in actual and b"\0" not in expected:
        yield NUL
    if _OBJECT.search(actual) and not _OBJECT.search(expected):
        yield OBJECT


def near_misses(expected: bytes, actual: bytes, rule: Comparison) -> Iterator[Hint]:
    """Yield each hint that explains all the differences between the output and the answer."""
    packed = b"".join(expected.split())
    # A drawing of only `*`, say, has the same characters in any shape, so it gets no such hint.
    if packed == b"".join(actual.split()) and (len(set(packed)) > 1 or packed.isalnum()):
        yield SPACING
    wanted = [line.split() for line in expected.strip().splitlines()]
    given = [line.split() for line in actual.strip().splitlines()]
    if len(wanted) > 2 and given != wanted and given == wanted[::-1]:
        yield REVERSED
    answer, output = (text.decode(errors="surrogateescape") for text in (expected, actual))
    yield from _other_values(answer, output, rule)


def _other_values(answer: str, output: str, rule: Comparison) -> Iterator[Hint]:
    """Yield the hints that come from comparing only the numbers and words of the two texts."""

    def passes(corrected: str) -> bool:
        expected, actual = (text.encode(errors="surrogateescape") for text in (answer, corrected))
        return compare(io.BytesIO(expected), io.BytesIO(actual), rule) is None

    wanted, given = _VALUE.findall(answer), _VALUE.findall(output)
    if not wanted:
        return
    if wanted == given:
        yield from _other_signs(answer, output)
    elif len(wanted) == len(given):
        right = iter(wanted)
        hints = list(_same_count(wanted, given))
        if hints and passes(_VALUE.sub(lambda _: next(right), output)):
            yield from hints
    # With very few values, the start of the output could be right by chance.
    elif len(wanted) > 2 and given == wanted[:-1]:
        if passes(_with_end_of(answer, output, len(given))):
            yield LAST_MISSING
    elif (
        len(wanted) > 1
        and wanted == given[:-1]
        and passes(_with_end_of(answer, output, len(wanted)))
    ):
        yield ONE_TOO_MANY


def _with_end_of(answer: str, output: str, count: int) -> str:
    """Return the output up to the end of `count` values, and the answer from there on."""
    cut, rest = (list(_VALUE.finditer(text))[count - 1].end() for text in (output, answer))
    return output[:cut] + answer[rest:]


def _other_signs(answer: str, output: str) -> Iterator[Hint]:
    """Yield a hint if the texts use different brackets or punctuation around their equal values."""
    wanted, given = (set("".join(_VALUE.sub("", text).split())) for text in (answer, output))
    differing = set(lookalikes.plain("".join(wanted ^ given)))
    # Other signs, such as `*` in a drawing, are part of the answer itself.
    if differing and differing <= _BRACKETS | _PUNCTUATION:
        yield BRACKETS if differing & _BRACKETS else PUNCTUATION


def _same_count(wanted: list[str], given: list[str]) -> Iterator[Hint]:
    """Yield the hints for an output that has as many values as the answer, but not the same."""
    pairs = [(want, got) for want, got in zip(wanted, given, strict=True) if want != got]
    if all(_NUMBER.fullmatch(value) for pair in pairs for value in pair):
        if all(want.lstrip("0") == got.lstrip("0") for want, got in pairs):
            yield LEADING_ZEROS
        elif all(_is_rounding(*pair) for pair in pairs):
            yield DECIMALS
    # If many values repeat, as in a grid of 0 and 1, the sorted lists may be equal by chance.
    if 2 * len(set(wanted)) > len(wanted) and sorted(wanted) == sorted(given):
        yield REVERSED if given == wanted[::-1] else ORDER


def _is_rounding(first: str, second: str) -> bool:
    """True if one number is the other, rounded to fewer decimals."""
    fewer, more = sorted(len(text.partition(".")[2]) for text in (first, second))
    error = abs(Decimal(first) - Decimal(second))
    # 2 in place of 2.4 comes more likely from a division of whole numbers than from rounding.
    allowed = Decimal(5).scaleb(-fewer - 1) if fewer else 0
    return fewer < more and error <= allowed
