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
_LOOSE_HEADER = re.compile(rb"puzzle ?#? ?(\d{1,18})\W{0,3}$", re.I)  # also after a prompt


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
    text = both_ends(each_line(output), most)
    sizes = [(block.number, len(block.rows)) for block in puzzles.blocks(expected)]
    started = rows = 0
    for line in each_line(output) if sizes else ():
        if not (header := _LOOSE_HEADER.search(line)):
            rows += bool(line.strip())
        elif started < len(sizes) and int(header[1]) == sizes[started][0]:
            started, rows = started + 1, 0
        else:
            return Printed(text, is_whole)  # headers that are out of step say nothing
    done = started and started - (rows < sizes[started - 1][1])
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
