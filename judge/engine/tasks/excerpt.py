"""The task that quotes the part of a case's input which a failure is about."""

import contextlib
import os
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from judge.diagnose.lines import each_line
from judge.engine.tasks.validation import Validator
from judge.errors import JudgeError
from judge.execution.worker import Worker
from judge.formats.cases import is_binary, open_data, read_whole
from judge.model.diagnosis import Puzzle
from judge.model.problem import CaseFile
from judge.text import shorten, visible

_SHOWN_LINES, _SHOWN_FILES = 12, 3


class InputExcerpt(Struct, frozen=True):
    caption: str
    text: str
    files: tuple[tuple[str, str], ...] = ()
    """The name and the first lines of each file that the case gives to a program."""


class QuoteInput(Struct, frozen=True):
    """Quote the input of the puzzle that failed, or else the first lines of the whole input."""

    input: Path
    puzzle: Puzzle | None
    validator: Validator | None
    """The validator marks where each puzzle starts."""
    files: tuple[CaseFile, ...] = ()

    def run(self, worker: Worker) -> InputExcerpt:
        caption, first_line, next_puzzle_line = "Input", 1, None
        if self.puzzle and (starts := self._starts_from(worker, self.puzzle)):
            first_line = starts[0]
            next_puzzle_line = starts[1] if len(starts) > 1 else None
            caption = f"Input of {self.puzzle.name} (from line {first_line})"
        count = _SHOWN_LINES + 1  # the last one only tells whether there are more
        if next_puzzle_line and next_puzzle_line > first_line:
            count = min(count, next_puzzle_line - first_line)
        with open_data(self.input) as file:
            lines = list(islice(each_line(file), first_line - 1, first_line - 1 + count))
            is_shown_to_end = next_puzzle_line is None and 0 < len(lines) <= _SHOWN_LINES
            if is_shown_to_end and not _ends_with_line_end(file):
                caption += " (its last line has no line end)"
        files = tuple((visible(file.name), _start_of(file)) for file in self.files[:_SHOWN_FILES])
        return InputExcerpt(caption, _shown(lines), files)

    def _starts_from(self, worker: Worker, puzzle: Puzzle) -> tuple[int, ...]:
        """Return the first line of this puzzle and of each later one, if the validator knows."""
        if self.validator and self.validator.groups:
            # Otherwise the first lines of the input are quoted.
            with contextlib.suppress(JudgeError):
                validation = self.validator.check(worker, read_whole(self.input))
                return validation.puzzle_starts[puzzle.index :]
        return ()


def _start_of(file: CaseFile) -> str:
    with open_data(file.content) as content:
        lines = list(islice(each_line(content), _SHOWN_LINES + 1))
    if is_binary(b"".join(lines)):
        return "(not text)"
    return _shown(lines) or "(empty)"


def _shown(lines: list[bytes]) -> str:
    shown = [shorten(visible(line[:400].expandtabs(4)), 76) for line in lines[:_SHOWN_LINES]]
    if len(lines) > _SHOWN_LINES:
        shown.append("...")
    return "\n".join(shown)


def _ends_with_line_end(file: BinaryIO) -> bool:
    file.seek(-1, os.SEEK_END)
    return file.read() == b"\n"
