"""Make the excerpt of a program's output that its author sees, and find the puzzle that failed."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

from msgspec import Struct

from judge.diagnose import puzzles
from judge.diagnose.lines import each_line
from judge.formats.headers import Header
from judge.model.diagnosis import Printed, Puzzle
from judge.text import counted, shorten, visible

_LINE_WIDTH = 200


class _Progress(Struct, frozen=True):
    """The number of puzzles that an output has started, and the number that it has finished."""

    started: int
    finished: int


class _PuzzleSize(Struct, frozen=True):
    number: int
    rows: int


def whole(output: BinaryIO) -> Printed:
    output.seek(0)
    return Printed(visible(output.read().removesuffix(b"\n"), keep="\n\t"))


def both_ends(lines: Iterable[bytes | str], most: int) -> str:
    """Return the first and the last lines, at most `most` in all, escaped."""
    rest = iter(lines)
    head = list(islice(rest, most // 2))
    tail = deque(enumerate(rest, 1), maxlen=most - len(head))
    left_out = tail[0][0] - 1 if tail else 0
    gap = [f"... {counted(left_out, 'line')} left out ..."] if left_out else []
    shown = (*head, *gap, *(line for _, line in tail))
    return "\n".join(shorten(visible(line[:400].expandtabs(4)), _LINE_WIDTH) for line in shown)


def before_end(
    expected: BinaryIO, output: BinaryIO, form: Header, most: int, *, is_whole: bool
) -> Printed:
    """Return the output of a run that crashed or was stopped, and the puzzle that it was in."""
    text, title = both_ends(each_line(output), most), puzzles.title_of(form)
    sizes = [_PuzzleSize(block.number, len(block.rows)) for block in puzzles.blocks(expected, form)]
    progress = _progress(output, form, sizes)
    if not progress:
        return Printed(text, is_whole)
    done, puzzle = progress.finished, None
    # Without any header, the puzzle is unknown: the program may print everything at its end.
    if is_whole and progress.started and done < len(sizes):
        puzzle = Puzzle(sizes[done].number, done, title)
    return Printed(text, is_whole, "", puzzle, len(sizes), done, title=title)


def _progress(output: BinaryIO, form: Header, sizes: list[_PuzzleSize]) -> _Progress | None:
    """Return how far the output got, or None if its headers are not numbered as the answer's."""
    if not sizes:
        return _Progress(0, 0)
    pattern = _loose_pattern(form)
    started = rows = 0
    after_header = b""
    for line in each_line(output):
        if header := pattern.search(line):
            if started == len(sizes) or int(header[1]) != sizes[started].number:
                return None
            started, rows, after_header = started + 1, 0, line[header.end() :].strip()
        elif line.strip():
            rows += 1
    if not started:
        return _Progress(0, 0)
    needed_rows = sizes[started - 1].rows
    lacks_answer_beside_header = form.shares_line and not (needed_rows or after_header)
    if rows < needed_rows or lacks_answer_beside_header:
        return _Progress(started, started - 1)
    return _Progress(started, started)


def _loose_pattern(header: Header) -> re.Pattern[bytes]:
    """Return a pattern that finds the header also after a prompt, or in other spacing or case."""
    words = rb" ?".join(map(re.escape, header.before.replace(b"#", b" ").split()))
    end = rb"\b[:.)]?" if header.shares_line else rb"\W{0,3}$"
    return re.compile(words + rb" ?#? ?(\d{1,18})" + end, re.I)


def beside_answer(
    expected: BinaryIO, output: BinaryIO, header: Header, message: str, most: int
) -> Printed:
    """Return an output that a checker refused, with the answer.

    If the checker's message names a puzzle, return only that puzzle of each.
    """
    title = puzzles.title_of(header)
    if named := re.search(re.escape(title) + r"(\d{1,18})", message):
        number = int(named[1])
        wanted, given = _find_block(expected, header, number), _find_block(output, header, number)
        if wanted and given:
            (index, answer), (_, printed) = wanted, given
            return Printed(
                _shown_block(printed, header, most),
                answer=_shown_block(answer, header, most),
                puzzle=Puzzle(number, index, title),
            )
    return Printed(both_ends(each_line(output), most), answer=both_ends(each_line(expected), most))


def _find_block(file: BinaryIO, header: Header, number: int) -> tuple[int, puzzles.Block] | None:
    """Return the index and the block of the first puzzle with that number."""
    for index, block in enumerate(puzzles.blocks(file, header)):
        if block.number == number:
            return index, block
    return None


def _shown_block(block: puzzles.Block, header: Header, most: int) -> str:
    first_line = (header.text(block.number) + b" " + block.beside_header).rstrip()
    return both_ends([first_line, *block.rows], most)
