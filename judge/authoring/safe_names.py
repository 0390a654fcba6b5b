"""Make file names that every system accepts, and that stay distinct if letter case is ignored."""

import os
import re
from collections.abc import Iterable

_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_MAX_STEM = 50


def safe_name(text: str, fallback: str) -> str:
    """Return the text as a name for a folder, or for a file without its ending."""
    name = re.sub(r"[^\w.+-]+", "-", text).lstrip("_.+-")[:_MAX_STEM].rstrip(".-") or fallback
    return f"{fallback}-{name}" if _DEVICE.match(name) else name


class DistinctNames:
    """Gives out the names of one folder, no two of which differ only in letter case."""

    def __init__(self, separator: str, reserved: Iterable[str] = ()) -> None:
        """The `separator` stands before the number that a repeated name gets."""
        self._separator = separator
        self._taken = {name.casefold() for name in reserved}
        self._counts: dict[str, int] = {}

    def take(self, stem: str, ending: str = "") -> str:
        name = f"{stem or self._separator}{ending}"
        wanted = name.casefold()
        while name.casefold() in self._taken:
            self._counts[wanted] = self._counts.get(wanted, 1) + 1
            name = f"{stem}{self._separator}{self._counts[wanted]}{ending}"
        self._taken.add(name.casefold())
        return name


class SafeNames:
    """Turns the names that a package has into safe and distinct names for one folder."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._names = DistinctNames("-", reserved)

    def for_folder(self, wanted: str, fallback: str) -> str:
        return self._names.take(safe_name(wanted, fallback))

    def for_file(self, wanted: str) -> str:
        stem, ending = os.path.splitext(wanted)
        ending = re.sub(r"[^\w.+]", "", ending)[:10].rstrip(".")
        return self._names.take(safe_name(stem, "file"), ending)


def is_plain(name: str) -> bool:
    """True if every system accepts this name for a file, as it is."""
    is_short = len(name.encode(errors="replace")) < 200
    return is_short and bool(re.fullmatch(r"\w([\w.+ -]*[\w+])?", name)) and not _DEVICE.match(name)
