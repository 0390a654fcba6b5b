"""Java ties a file's name to its class, which course sites and students do not."""

import re

from msgspec.structs import replace

from judge.model import Source
from judge.text import clean

_NOT_CODE = rb"""(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_LANDMARK = (
    r"([{}])|\b(public\s+(?:\w+\s+)*?)?(?:class|enum|record|interface)\s+([\w$]+)"
    r"|\bvoid\s+main\s*\("
)


def as_javac_needs(source: Source) -> tuple[Source, str]:
    """(the source with each file named after its public class, the class that has `main`)"""
    files: dict[str, bytes] = {}
    mains, entry = [], source.entry
    for name, content in sorted(source.files, key=lambda file: file[0] != source.entry):
        new_name = name
        if name.lower().endswith(".java"):
            public, main = _classes(clean(content))
            folder, slash, base = name.rpartition("/")
            new_name = f"{folder}{slash}{public or base[: -len('.java')]}.java"
            mains += [main] if main else []
        files.setdefault(new_name, content)
        entry = new_name if name == source.entry else entry
    return replace(source, files=tuple(files.items()), entry=entry), mains[0] if mains else "Main"


def _classes(content: bytes) -> tuple[str | None, str | None]:
    code = re.sub(_NOT_CODE, b" ", content).decode(errors="replace")
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    depth, public, main = 0, None, None
    enclosing: dict[int, str] = {}
    for brace, is_public, name in re.findall(_LANDMARK, code):
        if brace:
            depth += 1 if brace == "{" else -1
        elif name:
            enclosing[depth] = name
            public = name if is_public and not depth else public
        elif not main or enclosing.get(0) == public:
            main = "$".join(enclosing.get(level, "") for level in range(depth))
    return public, f"{package[1]}.{main}" if package and main else main
