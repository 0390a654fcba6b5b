"""What a program printed, for its author to read, and how far that shows it had come."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

from judge.diagnose import puzzles
from judge.diagnose.lines import each_line
from judge.model.diagnosis import Printed, Puzzle
from judge.text import counted, shorten, visible

_LINE_WIDTH = 200


def whole(output: BinaryIO) -> Printed:
    output.seek(0)
    return Printed(visible(output.read().removesuffix(b"\n"), keep="\n\t"))


def both_ends(lines: Iterable[bytes | str], most: int) -> str:
    rest = iter(lines)
    head = list(islice(rest, most // 2))
    tail = deque(enumerate(rest, 1), maxlen=most - len(head))
    left_out = tail[0][0] - 1 if tail else 0
    gap = [f"... {counted(left_out, 'line')} left out ..."] if left_out else []
    shown = (*head, *gap, *(line for _, line in tail))
    return "\n".join(shorten(visible(line[:400].expandtabs(4)), _LINE_WIDTH) for line in shown)


def before_end(expected: BinaryIO, output: BinaryIO, most: int, *, is_whole: bool) -> Printed:
    """Of a run that crashed or was stopped."""
    text, wanted = both_ends(each_line(output), most), puzzles.blocks(expected)
    started = deque(enumerate(puzzles.blocks(output), 1), maxlen=1)
    sizes = [(block.number, len(block.rows)) for block in wanted]
    done = 0
    if started and (count := started[0][0]) <= len(sizes):
        done = count - (len(started[0][1].rows) < sizes[count - 1][1])
    elif started:
        sizes = []  # with more headers than puzzles, they say nothing
    # With no header at all, it may be one that prints only at its end.
    is_within = is_whole and started and done < len(sizes)
    puzzle = Puzzle(sizes[done][0], done) if is_within else None
    return Printed(text, is_whole, "", puzzle, len(sizes), done)


def beside_answer(expected: BinaryIO, output: BinaryIO, message: str, most: int) -> Printed:
    """Of an output that a checker refused. If its message names a puzzle, of just that one."""
    if named := re.search(r"PUZZLE #(\d{1,18})", message):
        number = int(named[1])
        if (wanted := _block(expected, number)) and (given := _block(output, number)):
            header = f"PUZZLE #{number}"
            answer, text = (both_ends([header, *found[1].rows], most) for found in (wanted, given))
            return Printed(text, answer=answer, puzzle=Puzzle(number, wanted[0]))
    return Printed(both_ends(each_line(output), most), answer=both_ends(each_line(expected), most))


def _block(file: BinaryIO, number: int) -> tuple[int, puzzles.Block] | None:
    return next(
        (pair for pair in enumerate(puzzles.blocks(file)) if pair[1].number == number), None
    )
