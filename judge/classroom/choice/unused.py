"""What in a hand-in, apart from its other programs, keeps a low score from being final."""

import posixpath
from collections.abc import Iterator, Sequence

from msgspec import Struct

from judge.classroom.choice.candidates import Candidates
from judge.classroom.intake.archive import ARCHIVES, CLUTTER, LINK, Item
from judge.classroom.intake.hand_in import Clues
from judge.languages.assembly import is_source_text
from judge.languages.file_names import is_set_aside, is_version_of, letters, stem, words
from judge.languages.python.outline import outline_of
from judge.languages.reading import Reading
from judge.model import RunResult, Verdict
from judge.text import is_text

_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".html", ".htm", ".url", ".lnk")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic")
_BUILT = (".o", ".obj", ".exe", ".out", ".class", ".pyc")
_PROSE = frozenset({"report", "readme", "notes", "writeup", "bericht", "statement", "报告"})
_SOLUTION = frozenset({"solution", "code", "source", "program"})
_OTHER_LANGUAGES = (
    ".js .ts .rb .go .rs .kt .scala .cs .fs .hs .ml .lua .php .pl .r .jl .m .swift .dart .pas "
    ".f90 .rkt .scm .clj .ex .erl .zig .nim .vb .asm .sb3"
)


class Doubt(Struct, frozen=True):
    text: str
    files: tuple[Item, ...] = ()


def unjudged_files(
    found: Candidates, problem: str, clues: Clues, reading: Reading | None
) -> Iterator[Doubt]:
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
        elif is_hidden and clues.is_source(item.name):
            suspects.append((item, "is a hidden file"))
    for name, item in folder.items.items():
        if name not in judged and (why := _suspicion(name, found, problem, clues, has_attempt)):
            suspects.append((item, why))
    for item, why in suspects:
        is_replaced = reading and item.submitted_at and item.attempt < found.item(reading).attempt
        is_anothers = names.problem_of(item.name) not in (None, problem) and clues.is_source(
            item.name
        )
        if not is_replaced and not is_anothers:
            yield Doubt(f"{item.name} {why}", (item,))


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
    if lowered.endswith((*ARCHIVES, ".jar")):
        return "is an archive that is not a zip"
    if names.problem_of(posixpath.basename(name)) not in (None, problem):
        return None
    if lowered.endswith(".ipynb"):
        return "is a notebook, not a source file"
    if posixpath.splitext(lowered)[1] in _OTHER_LANGUAGES.split():
        return "is in a language that is not set up"
    is_opaque = lowered.endswith(_DOCUMENTS + _PICTURES)
    says_solution = letters(stem(name)) in _SOLUTION or clues.is_source(posixpath.splitext(name)[0])
    if has_attempt:
        could_be = lowered.endswith(_DOCUMENTS) and (is_exact or says_solution)
    else:
        is_named_itself = is_named and names.problem_of(posixpath.basename(name))
        is_vague = is_opaque or content is None or lowered.endswith(_BUILT)
        could_be = bool(is_named_itself or says_solution or (is_vague and not words(name) & _PROSE))
        could_be &= not (lowered.endswith(_BUILT) and _has_source(name, found, clues))
    return "may hold the solution, but is not a source file" if could_be else None


def _has_source(built: str, found: Candidates, clues: Clues) -> bool:
    """Whether a compiler may have made this file of one of the hand-in's."""
    sources = [stem(name) for name in found.folder.items if clues.is_source(name)]
    return stem(built) in sources or bool(sources and not clues.names.problem_of(built))


def missed_files(found: Candidates, reading: Reading, result: RunResult) -> Iterator[Doubt]:
    """Files that hold the very thing for lack of which a program failed."""
    items, label = found.folder.items, found.label(reading)
    if result.compile_error or any(case.verdict is Verdict.RE for case in result.cases):
        for name in reading.lacks:
            yield Doubt(
                f"{label} needs {items[name].name}, but cannot be run with it", (items[name],)
            )
    code = b"\n".join(found.folder.contents[name] for name in reading.uses)
    for name, why in found.folder.unread.items():
        if posixpath.basename(name).encode() in code:
            yield Doubt(f"{label} names {items[name].name}, which {why}", (items[name],))
    unused = [item for name, item in items.items() if name not in reading.uses]
    unused += (item for item in found.uploads.skipped if item.skip == LINK or "/" not in item.name)
    for case in {case.missing: case for case in result.cases if case.missing}.values():
        missing = str(case.missing)
        holders = [item for item in unused if _is_named(item.name, missing)]
        if "Import" in str(case.message) or "Attribute" in str(case.message):
            texts = found.folder.contents
            holders += (
                items[n] for n in texts if items[n] in unused and _defines(texts[n], missing)
            )
        names = [item.name for item in holders]
        names += (name for name in found.hand_in.neighbours if _is_named(name, missing))
        if names:
            yield Doubt(f"{label} missed '{missing}', which may be in {names[0]}", tuple(holders))


def _is_named(file_name: str, missing: str) -> bool:
    """`missing` is a path, or a module with dots."""
    wanted = posixpath.basename(missing.replace("\\", "/")).lower()
    module = wanted.rpartition(".")[2]
    *folders, base = file_name.lower().split("/")
    return wanted == base or module in (*folders, stem(base), *words(stem(base)))


def _defines(text: bytes, symbol: str) -> bool:
    return symbol.encode() in text and symbol in outline_of(text).definitions


def other_versions(
    found: Candidates, reading: Reading, judged: Sequence[Reading]
) -> Iterator[Doubt]:
    """Unused files that may be the right version of one of the program's helpers."""
    items, contents = found.folder.items, found.folder.contents
    tried = {name for other in judged for name in other.uses}
    for helper in reading.uses[1:]:
        for name, content in contents.items():
            if (
                name not in tried
                and is_version_of(name, helper)
                and content != contents[helper]
                and items[name].attempt >= items[helper].attempt
                and not is_set_aside(name)
            ):
                text = f"{items[name].name} may be meant in place of {items[helper].name}"
                yield Doubt(text, (items[name],))
