"""Where a wrong guess at an encoding may be why a program failed."""

import posixpath
from collections.abc import Iterator
from itertools import pairwise

from judge.classroom.choice.candidates import Candidates
from judge.classroom.choice.unused import Flag
from judge.discovery.candidate import Candidate
from judge.formats.cases import read_data
from judge.model.result import RunResult, Verdict


def misreadings(found: Candidates, reading: Candidate, result: RunResult) -> Iterator[Flag]:
    label, contents = found.label(reading), found.folder.contents
    for name in reading.uses:
        guess = found.assembly.guessed_encodings.get(name)
        if guess and (_may_join_lines(contents[name]) or _fails_beyond_ascii(result)):
            text = f"{label} is not saved as UTF-8, and may have been misread as {guess}"
            yield Flag(text, (found.item(reading),))
            break
    code = b"".join(contents[name] for name in reading.uses)
    # Not only after a guess: a short name in GBK may be valid UTF-8 too.
    missed_one = not "".join(result.missing).isascii()
    for name, item in found.folder.items.items() if not code.isascii() else ():
        base, extension = posixpath.splitext(posixpath.basename(name))
        is_suspect = missed_one or (item.guessed_encoding and extension.encode() in code)
        if is_suspect and not base.isascii() and name not in reading.uses + reading.data:
            yield Flag(f"{label} may need {item.name}, if that name was misread", (item,))


def _may_join_lines(content: bytes) -> bool:
    """In Shift JIS and Big5, a character at the end of a comment may end in a backslash's byte."""
    ends = (line[-2:] for line in content.splitlines())
    return any(lead > 0x7F and last == ord("\\") for end in ends for lead, last in pairwise(end))


def _fails_beyond_ascii(result: RunResult) -> bool:
    """Comments and prompts in an old encoding are common, and change no verdict."""
    if error := result.compile_error:
        return not (error.message + error.details).isascii()
    cases = {case.name: case for group in result.groups for case in group.group.cases}
    failed = (cases[c.name] for c in result.cases if c.verdict not in (Verdict.AC, Verdict.SKIPPED))
    return any(
        not chunk.isascii()
        for case in failed
        for path in (case.input, case.answer)
        for chunk in read_data(path)
    )
