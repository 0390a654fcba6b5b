"""Find the files that a compiled program needs, as a linker does in a library."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from judge.discovery.candidate import remoteness
from judge.discovery.ranking import MAX_CANDIDATES


class Unit(Struct, frozen=True):
    """A source file's symbols."""

    defines: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()


class Link(Struct, frozen=True):
    units: tuple[str, ...]
    """The entry first."""
    variation: str = ""
    is_fallback: bool = False


def links(entry: str, units: Mapping[str, Unit]) -> Iterator[Link]:
    """The likeliest set of files; then one for each other file that defines what those need."""
    providers = defaultdict(list)
    for name in sorted(units, key=lambda name: (remoteness(name, entry), name)):
        for symbol in units[name].defines:
            providers[symbol].append(name)

    def close(*first: str) -> tuple[tuple[str, ...], dict[str, str]]:
        """(the files, and for each that was passed over the one taken in its place)"""
        taken, passed = list(first), dict[str, str]()
        defined = {symbol for name in first for symbol in units[name].defines}
        for name in taken:
            for symbol in sorted(units[name].needs - defined):
                if symbol in providers and symbol not in defined:
                    best, *others = providers[symbol]
                    taken.append(best)
                    defined |= units[best].defines
                    passed |= dict.fromkeys(others, best)
        return tuple(taken), passed

    taken, passed = close(entry)
    yield Link(taken)
    # One more than is ever judged, so that it shows when there are too many.
    for other in [name for name in passed if name not in taken][: MAX_CANDIDATES + 1]:
        is_remoter = remoteness(other, entry) > remoteness(passed[other], entry)
        yield Link(close(entry, other)[0], f"with {other}", is_remoter)
