"""A folder of files that is held in memory, and functions on the paths in it."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

Tree = Mapping[str, bytes]
"""A tree maps the relative path of each file to its content."""


def fits(name: str, tree: Iterable[str]) -> bool:
    """True if a file of this name can be added, because no file or folder is in its way."""
    return not any(
        f"{name}/".startswith(f"{other}/") or other.startswith(f"{name}/") for other in tree
    )


def folders_above(name: str) -> Iterator[str]:
    """Yield the file's own folder, and each folder above it. The top folder's name is empty."""
    while name:
        name = posixpath.dirname(name)
        yield name


_CLUTTER = frozenset(
    {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
    | {"node_modules", "site-packages", "cmakefiles"}
)


def is_clutter(base_name: str) -> bool:
    """True if a file or folder of this name was made by a system or a tool, not by a person."""
    return base_name.startswith(".") or base_name.lower() in _CLUTTER


def without_txt(name: str) -> str:
    """Turn `sol.py.txt` into `sol.py`. Windows hides the `.txt` from the file's author."""
    return re.sub(r"(?i)(\.[a-z+]{1,4})\.txt$", r"\1", name)
