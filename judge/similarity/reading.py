"""Which of a student's files are compared, and their fingerprints."""

import posixpath
from collections.abc import Callable, Sequence

from judge.languages.family import Family
from judge.languages.file_trees import without_txt
from judge.languages.registry import FAMILIES, family_by_extension
from judge.languages.sources import HEADERS
from judge.model.program import Files
from judge.similarity.fingerprint import Features, Fingerprint, LeftOut, fingerprint

MAX_FILES, MAX_KB = 100, 1024
"""Of one student's source."""
LANGUAGES = "Python, C, C++ or Java"

FileToRead = tuple[str, bytes]
"""Its family's name, and its content."""
Reading = tuple[Fingerprint, Features] | str
"""Or why it is left out."""
ReadEach = Callable[[Sequence[FileToRead], frozenset[int]], Sequence[Reading]]


def family_to_compare(name: str) -> Family | None:
    name = without_txt(name)
    if name.lower().endswith(HEADERS):
        name = f"{posixpath.splitext(name)[0]}.c"
    return family if (family := family_by_extension(name)) in FAMILIES else None


def files_to_read(owner: str, files: Files, remarks: list[str]) -> list[tuple[str, FileToRead]]:
    """With their names, the smallest first."""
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
) -> list[Reading]:
    """Without the runs that are `given`."""
    families, readings = {family.name: family for family in FAMILIES}, list[Reading]()
    for family, content in files:
        try:
            whole = fingerprint(content, families[family], keep_all=keep_all)
        except LeftOut as why:
            readings.append(str(why))
        else:
            own = whole.without(given) if given else whole
            readings.append((own, own.features()))
    return readings
