"""What a program printed, for its author to read, and how far that shows it had come."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

from judge.diagnose import puzzles
from judge.diagnose.lines import each_line
from judge.formats.headers import Header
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


def before_end(
    expected: BinaryIO, output: BinaryIO, form: Header, most: int, *, is_whole: bool
) -> Printed:
    """Of a run that crashed or was stopped."""
    text = both_ends(each_line(output), most)
    title, loose = puzzles.title_of(form), _loosely(form)
    sizes = [(block.number, len(block.rows)) for block in puzzles.blocks(expected, form)]
    unanswered = False
    started = rows = 0
    for line in each_line(output) if sizes else ():
        if not (header := loose.search(line)):
            rows += bool(line.strip())
        elif started < len(sizes) and int(header[1]) == sizes[started][0]:
            started, rows = started + 1, 0
            unanswered = not (sizes[started - 1][1] or line[header.end() :].strip())
        else:
            return Printed(text, is_whole)  # headers that are out of step say nothing
    done = started and started - (rows < sizes[started - 1][1] or (form.shares_line and unanswered))
    # With no header at all, it may be one that prints only at its end.
    is_within = is_whole and started and done < len(sizes)
    puzzle = Puzzle(sizes[done][0], done, title) if is_within else None
    return Printed(text, is_whole, "", puzzle, len(sizes), done, title=title)


def _loosely(header: Header) -> re.Pattern[bytes]:
    """Also after a prompt, and with other spacing or capitals."""
    words = rb" ?".join(map(re.escape, header.before.replace(b"#", b" ").split()))
    end = rb"\b[:.)]?" if header.shares_line else rb"\W{0,3}$"
    return re.compile(words + rb" ?#? ?(\d{1,18})" + end, re.I)


def beside_answer(
    expected: BinaryIO, output: BinaryIO, header: Header, message: str, most: int
) -> Printed:
    """Of an output that a checker refused. If its message names a puzzle, of just that one."""
    title = puzzles.title_of(header)
    if named := re.search(re.escape(title) + r"(\d{1,18})", message):
        number = int(named[1])
        wanted, given = (_block(file, header, number) for file in (expected, output))
        if wanted and given:
            answer, text = (
                both_ends(
                    [(header.text(number) + b" " + block.beside_header).rstrip(), *block.rows], most
                )
                for _, block in (wanted, given)
            )
            return Printed(text, answer=answer, puzzle=Puzzle(number, wanted[0], title))
    return Printed(both_ends(each_line(output), most), answer=both_ends(each_line(expected), most))


def _block(file: BinaryIO, header: Header, number: int) -> tuple[int, puzzles.Block] | None:
    return next(
        (pair for pair in enumerate(puzzles.blocks(file, header)) if pair[1].number == number), None
    )
