"""Choose which of a student's files are compared, and make their fingerprints."""

import posixpath
from collections.abc import Callable, Sequence

from judge.languages.family import Family
from judge.languages.file_trees import without_txt
from judge.languages.registry import FAMILIES, family_by_extension
from judge.languages.sources import HEADERS
from judge.model.program import Files
from judge.similarity.fingerprint import Features, Fingerprint, LeftOut, fingerprint

MAX_FILES, MAX_KB = 100, 1024
"""The limits on how many of one student's sources are read, and on their total size."""
LANGUAGES = "Python, C, C++ or Java"

FileToRead = tuple[str, bytes]
"""The name of a file's family of languages, and the file's content."""
FileResult = tuple[Fingerprint, Features] | LeftOut
"""A file's fingerprint and features, or the reason that the file is not compared."""
ReadEach = Callable[[Sequence[FileToRead], frozenset[int]], Sequence[FileResult]]


def family_to_compare(name: str) -> Family | None:
    name = without_txt(name)
    if name.lower().endswith(HEADERS):
        name = f"{posixpath.splitext(name)[0]}.c"
    return family if (family := family_by_extension(name)) in FAMILIES else None


def files_to_read(owner: str, files: Files, remarks: list[str]) -> list[tuple[str, FileToRead]]:
    """Return the sources with their names, smallest first. Add a remark if some are left out."""
    sources = [(n, (family.name, text)) for n, text in files if (family := family_to_compare(n))]
    sources.sort(key=lambda source: len(source[1][1]))
    room = MAX_KB << 10
    for count, (_, (_, content)) in enumerate(sources[:-1], 1):
        room -= len(content)
        if room < 0 or count == MAX_FILES:
            remarks.append(
                f"{owner} has over {MAX_FILES} files or {MAX_KB} KiB of source: "
                f"the largest {len(sources) - count} of {len(sources)} are left out"
            )
            return sources[:count]
    return sources


def read_each(
    files: Sequence[FileToRead], given: frozenset[int], *, keep_all: bool = False
) -> list[FileResult]:
    """Return the result for each file. `given` has the starter code's runs, which are left out."""
    families, results = {family.name: family for family in FAMILIES}, list[FileResult]()
    for family, content in files:
        whole = fingerprint(content, families[family], keep_all=keep_all)
        if isinstance(whole, LeftOut):
            results.append(whole)
        else:
            own = whole.without(given) if given else whole
            results.append((own, own.features()))
    return results
