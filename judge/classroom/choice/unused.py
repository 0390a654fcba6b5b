"""What in a hand-in, apart from its other programs, keeps a low score from being final."""

import posixpath
from collections.abc import Iterator, Sequence

from msgspec import Struct

from judge.classroom.choice.candidates import Candidates
from judge.classroom.intake.archive import ARCHIVES, CLUTTER, LINK, Item
from judge.classroom.intake.hand_in import Clues
from judge.decoding import is_text
from judge.discovery.candidate import Candidate, named_in
from judge.discovery.file_names import is_main, is_set_aside, is_version_of, letters, stem, words
from judge.discovery.programs import is_source_text
from judge.formats.ignored_programs import PROGRAM_ENDINGS
from judge.languages.sources import HEADERS
from judge.model.result import RunResult, Verdict
from judge.syntax.limits import has_any

_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".html", ".htm", ".url", ".lnk")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic")
_BUILT = (".o", ".obj", ".exe", ".out", ".class", ".jar", ".pyc")
_PROSE = frozenset({"report", "readme", "notes", "writeup", "bericht", "statement", "报告"})
_SOLUTION = frozenset({"solution", "code", "source", "program", "answer"})
_NOT_SOLUTIONS = ("sh", "bash", "bat", "cmd", "ps1", "d", "class", "jar", "exe")
"""Scripts that start a program, and what compilers leave."""
_COPIES = ("__macosx", ".ipynb_checkpoints", ".history", "site-packages", "cmakefiles")
_TOOLS = ("activate_this.py",)
_MAX_MISSING = 20


class Flag(Struct, frozen=True):
    text: str
    files: tuple[Item, ...] = ()


def unjudged_files(
    found: Candidates, problem: str, clues: Clues, reading: Candidate | None
) -> Iterator[Flag]:
    """Files that could hold the solution but give no program. `reading` is what was graded."""
    names, folder = clues.names, found.folder
    has_attempt = bool(
        reading
        and reading.is_program
        and (reading.reads_input or names.is_exactly(reading.entry, problem))
    )
    judged = {
        name for other in found.assembly.readings if not other.is_fallback for name in other.uses
    }
    suspects = list(found.uploads.unreadable)
    for item in found.uploads.skipped:
        is_hidden = item.skip == CLUTTER and not posixpath.basename(item.name).startswith("._")
        if item.skip == LINK and (clues.is_source(item.name) or not has_attempt):
            suspects.append((item, f"is {LINK}"))
        elif is_hidden and clues.is_source(f"x{posixpath.basename(item.name)}"):
            suspects.append((item, "is a hidden file"))
        elif is_hidden and posixpath.basename(item.name).lower() not in _COPIES:
            sources = (
                name for name in item.holds if clues.is_source(name) and not name.endswith(_TOOLS)
            )
            for name in (n for n in sources if not has_attempt or names.problem_of(n) == problem):
                suspects.append((item, f"is left out as clutter, but holds {name}"))
    for name, item in folder.items.items():
        if name not in judged and (why := _suspicion(name, found, problem, clues, has_attempt)):
            suspects.append((item, why))
    for item, why in suspects:
        is_replaced = reading and item.submitted_at and item.attempt < found.item(reading).attempt
        is_anothers = names.problem_of(item.name) not in (None, problem) and clues.is_source(
            item.name
        )
        if not is_replaced and not is_anothers:
            yield Flag(f"{item.name} {why}", (item,))


def _suspicion(
    name: str, found: Candidates, problem: str, clues: Clues, has_attempt: bool
) -> str | None:
    content, lowered, names = found.folder.contents.get(name), name.lower(), clues.names
    is_named, is_exact = names.problem_of(name) == problem, names.is_exactly(name, problem)
    if clues.is_source(name):
        if content is None:
            return found.folder.unread[name]
        if not is_text(content):
            return "is binary, not source code"
        matters = is_exact or (not has_attempt and stem(name) != "__init__")
        return "is empty" if matters and not is_source_text(content) else None
    if lowered.endswith(ARCHIVES):
        return "is an archive that is not a zip"
    if names.problem_of(posixpath.basename(name)) not in (None, problem):
        return None
    if lowered.endswith(".ipynb"):
        return "is a notebook, not a source file"
    ending = posixpath.splitext(lowered)[1][1:]
    is_foreign = ending in PROGRAM_ENDINGS.split() and ending not in _NOT_SOLUTIONS
    is_opaque = lowered.endswith(_DOCUMENTS + _PICTURES)
    says_solution = letters(stem(name)) in _SOLUTION or clues.is_source(posixpath.splitext(name)[0])
    is_named_itself = is_named and names.problem_of(posixpath.basename(name))
    if is_foreign and (is_named_itself or says_solution or is_main(name) or not has_attempt):
        return "is in a language that is not set up"
    if has_attempt:
        is_apt = is_exact or says_solution or (is_named_itself and not words(name) & _PROSE)
        could_be = lowered.endswith(_DOCUMENTS) and bool(is_apt)
    else:
        is_vague = is_opaque or content is None or lowered.endswith(_BUILT)
        could_be = bool(is_named_itself or says_solution or (is_vague and not words(name) & _PROSE))
        could_be &= not (lowered.endswith(_BUILT) and _has_source(name, found, clues))
    return "may hold the solution, but is not a source file" if could_be else None


def _has_source(built: str, found: Candidates, clues: Clues) -> bool:
    """Whether a compiler may have made this file of one of the hand-in's."""
    sources = [stem(name) for name in found.folder.items if clues.is_source(name)]
    return stem(built) in sources or bool(sources and not clues.names.problem_of(built))


def missed_files(found: Candidates, reading: Candidate, result: RunResult) -> Iterator[Flag]:
    """Files that hold the very thing for lack of which a program failed."""
    items, label = found.folder.items, found.label(reading)
    for name in reading.lacks if result.verdict is Verdict.RE else ():
        yield Flag(f"{label} imports {items[name].name} as part of a package", (items[name],))
    contents = found.folder.contents
    for name in {n for own in reading.uses for n in named_in(contents[own], found.folder.unread)}:
        why = found.folder.unread[name]
        yield Flag(f"{label} names {items[name].name}, which {why}", (items[name],))
    # A header that the compiler did not find counts as used, for its name stands in the source.
    others = [item for name, item in items.items() if name != reading.entry]
    unused = {name: item for name, item in items.items() if name not in reading.uses}
    skipped = [i for i in found.uploads.skipped if i.skip == LINK or "/" not in i.name]
    for missing in result.missing[:_MAX_MISSING]:
        files = others if missing.endswith(HEADERS) else unused.values()
        holders = [item for item in (*files, *skipped) if _is_named(item.name, missing)]
        # A variable that a program never sets is its own fault, whatever other files call theirs.
        causes = (case.cause for case in result.cases if case.missing == missing)
        if not any(cause and cause.name == "NameError" for cause in causes):
            holders += (item for n, item in unused.items() if _may_define(contents.get(n), missing))
        if holders:
            text = f"{label} missed '{missing}', which may be in {holders[0].name}"
            yield Flag(text, tuple(holders))


def _is_named(file_name: str, missing: str) -> bool:
    """`missing` is a path, or a module with dots."""
    wanted = posixpath.basename(missing.replace("\\", "/")).lower()
    module = wanted.rpartition(".")[2]
    *folders, base = file_name.lower().split("/")
    return stem(wanted) == stem(base) or module in (*folders, stem(base), *words(stem(base)))


def _may_define(content: bytes | None, symbol: str) -> bool:
    """In any language, and in an object file. A call looks the same, which errs towards asking."""
    shapes = (
        "class {}",
        " {}(",
        " {} (",
        "*{}(",
        "::{}(",
        "\n{} =",
        "\0{}\0",
        f"{len(symbol)}{{}}",
    )
    pieces = [shape.format(symbol) for shape in shapes]
    pieces += (
        (f"{symbol}.class", f"{symbol.replace('.', '/')}/")
        if content and not is_text(content)
        else ()
    )
    return has_any(b"\n" + (content or b""), *map(str.encode, pieces))


def other_versions(
    found: Candidates, reading: Candidate, judged: Sequence[Candidate]
) -> Iterator[Flag]:
    """Unused files that may be the right version of one of the program's helpers or data files."""
    items, contents = found.folder.items, found.folder.contents
    tried = {name for other in judged for name in other.uses} | {*reading.uses}
    for helper in (*reading.uses[1:], *reading.data):
        for name, content in contents.items():
            if (
                name not in tried
                and is_version_of(name, helper)
                and content != contents[helper]
                and items[name].attempt >= items[helper].attempt
                and not is_set_aside(name)
                and (helper in reading.uses or items[name].attempt > 0 or name in reading.data)
            ):
                text = f"{items[name].name} may be meant in place of {items[helper].name}"
                yield Flag(text, (items[name],))
