"""Flag a program that may have failed because of how judge read the hand-in's files.

Judge may have left out a file that the program needs, taken the wrong version of one, or guessed
an encoding wrongly.
"""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import pairwise

from judge.classroom.choice.candidates import Candidates, FlaggedFiles, flagged
from judge.classroom.gradebook.flags import FlagKind
from judge.classroom.intake.archive import LINK, Item
from judge.decoding import is_text
from judge.discovery.candidate import Candidate, named_in
from judge.discovery.file_names import is_set_aside, is_version_of, stem, words
from judge.formats.cases import read_data
from judge.languages.sources import HEADERS
from judge.model.result import RunResult, Verdict
from judge.syntax.limits import has_any

_MAX_MISSING = 20


def missed_files(
    found: Candidates, candidate: Candidate, result: RunResult
) -> Iterator[FlaggedFiles]:
    """Flag the files that hold something which the program lacked."""
    items, contents, unread = found.folder.items, found.folder.contents, found.folder.unread
    label = found.label(candidate)
    if result.verdict is Verdict.RE:
        for item in (items[name] for name in candidate.lacks):
            yield flagged(FlagKind.IMPORTED_FROM_PACKAGE, item, file=label, other=item.name)
    named = (name for own in candidate.uses for name in named_in(contents[own], unread))
    for name in dict.fromkeys(named):
        kind, item = FlagKind.NAMES_UNREADABLE_FILE, items[name]
        yield flagged(kind, item, file=label, other=item.name, message=unread[name])
    for missing in result.missing[:_MAX_MISSING]:
        if holders := _holders_of(missing, found, candidate, result):
            other = holders[0].name
            yield flagged(FlagKind.MISSED_NAME, *holders, file=label, name=missing, other=other)


def _holders_of(
    missing: str, found: Candidates, candidate: Candidate, result: RunResult
) -> list[Item]:
    """Return the files that are named like the missing name, or that may define it."""
    items, contents = found.folder.items, found.folder.contents
    unused = [name for name in items if name not in candidate.uses]
    searched = unused
    if missing.endswith(HEADERS):
        # A header that the compiler did not find counts as used, as its name stands in the source.
        searched = [name for name in items if name != candidate.entry]
    files = [*(items[name] for name in searched), *filter(_may_be_needed, found.uploads.skipped)]
    holders = [item for item in files if _is_named(item.name, missing)]
    # An unset variable is the program's own fault, even if another file has one of that name.
    if not _is_unset_variable(missing, result):
        holders += (items[name] for name in unused if _may_define(contents.get(name), missing))
    return holders


def _may_be_needed(skipped: Item) -> bool:
    return skipped.skip == LINK or "/" not in skipped.name


def _is_unset_variable(missing: str, result: RunResult) -> bool:
    causes = (case.cause for case in result.cases if case.missing == missing)
    return any(cause and cause.name == "NameError" for cause in causes)


def _is_named(file_name: str, missing: str) -> bool:
    """`missing` is a path, or a module's name with dots."""
    wanted = posixpath.basename(missing.replace("\\", "/")).lower()
    module = wanted.rpartition(".")[2]
    *folders, base = file_name.lower().split("/")
    return stem(wanted) == stem(base) or module in (*folders, stem(base), *words(stem(base)))


def _may_define(content: bytes | None, symbol: str) -> bool:
    """Return whether a source in any language, or an object file, may define the symbol.

    A call looks like a definition here. That mistake only makes judge ask a person.
    """
    shapes = ("class {}", " {}(", " {} (", "*{}(", "::{}(", "\n{} =", "\0{}\0")
    mangled = f"{len(symbol)}{symbol}"
    pieces = [*(shape.format(symbol) for shape in shapes), mangled]
    if content and not is_text(content):
        pieces += (f"{symbol}.class", f"{symbol.replace('.', '/')}/")
    return has_any(b"\n" + (content or b""), *map(str.encode, pieces))


def other_versions(
    found: Candidates, candidate: Candidate, judged: Sequence[Candidate]
) -> Iterator[FlaggedFiles]:
    """Flag the unused files that may be the right version of a helper or a data file."""
    items, contents = found.folder.items, found.folder.contents
    tried = {name for other in judged for name in other.uses} | {*candidate.uses}
    for helper in (*candidate.uses[1:], *candidate.data):
        for name, content in contents.items():
            if (
                name not in tried
                and is_version_of(name, helper)
                and content != contents[helper]
                and items[name].attempt >= items[helper].attempt
                and not is_set_aside(name)
                and (helper in candidate.uses or items[name].attempt > 0 or name in candidate.data)
            ):
                item, used = items[name], items[helper].name
                yield flagged(FlagKind.OTHER_VERSION, item, file=used, other=item.name)


def misread_encodings(
    found: Candidates, candidate: Candidate, result: RunResult
) -> Iterator[FlaggedFiles]:
    """Flag a source or a file name whose encoding may have been guessed wrongly."""
    for name in candidate.uses:
        guess, content = found.discovery.guessed_encodings.get(name), found.folder.contents[name]
        if guess and (_may_join_lines(content) or _fails_beyond_ascii(result)):
            yield found.flag(candidate, FlagKind.MISREAD_SOURCE, encoding=guess)
            break
    code = b"".join(found.folder.contents[name] for name in candidate.uses)
    if code.isascii():
        return
    # A name may be misread without any guess, since a short name in GBK may be valid UTF-8 too.
    missed_one = not "".join(result.missing).isascii()
    label = found.label(candidate)
    for name, item in found.folder.items.items():
        base, extension = posixpath.splitext(posixpath.basename(name))
        is_suspect = missed_one or (item.guessed_encoding and extension.encode() in code)
        if is_suspect and not base.isascii() and name not in candidate.uses + candidate.data:
            yield flagged(FlagKind.MISREAD_FILE_NAME, item, file=label, other=item.name)


def _may_join_lines(content: bytes) -> bool:
    """Return whether a line ends in a two-byte character whose second byte is a backslash.

    Shift JIS and Big5 have such characters, and a compiler then joins the line to the next one.
    """
    ends = (line[-2:] for line in content.splitlines())
    return any(lead > 0x7F and last == ord("\\") for end in ends for lead, last in pairwise(end))


def _fails_beyond_ascii(result: RunResult) -> bool:
    """Return whether the compiler's error or a failed case has a character outside ASCII.

    Comments and prompts in an old encoding are common, and change no verdict by themselves.
    """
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
