"""Someone's files in memory, and what their paths mean."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

Tree = Mapping[str, bytes]
"""Someone's files, by relative path."""


def fits(name: str, tree: Iterable[str]) -> bool:
    """Whether a file of this name can be added: no file or folder is in its way."""
    return not any(
        f"{name}/".startswith(f"{other}/") or other.startswith(f"{name}/") for other in tree
    )


def folders_above(name: str) -> Iterator[str]:
    """From the file's own folder up to the top, which is the empty name."""
    while name:
        yield (name := posixpath.dirname(name))


_CLUTTER = frozenset(
    {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
    | {"node_modules", "site-packages", "cmakefiles"}
)


def is_clutter(base_name: str) -> bool:
    """Whether a file or folder of this name is the work of a system or a tool."""
    return base_name.startswith(".") or base_name.lower() in _CLUTTER


def without_txt(name: str) -> str:
    """Windows hides the `.txt` of `sol.py.txt`."""
    return re.sub(r"(?i)(\.[a-z+]{1,4})\.txt$", r"\1", name)
