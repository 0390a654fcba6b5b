"""Find the files that a compiled program needs, as a linker picks object files from a library."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from judge.discovery.candidate import remoteness
from judge.discovery.ranking import MAX_CANDIDATES


class Symbols(Struct, frozen=True):
    """The symbols that one source file defines, and those that it needs from others."""

    defines: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()


class Link(Struct, frozen=True):
    """One set of files that makes a program. `Candidate` explains the last two fields."""

    units: tuple[str, ...]
    """The files to compile. The entry comes first."""
    variation: str = ""
    is_fallback: bool = False


class _Closure(Struct, frozen=True):
    """Some files, with all the files that they need."""

    taken: tuple[str, ...]
    passed_over: dict[str, str]
    """For each unused file that also defines a needed symbol, the file that was taken instead."""


def links(entry: str, units: Mapping[str, Symbols]) -> Iterator[Link]:
    """Yield the likeliest set of files, and then a set for each file that was passed over."""
    providers = defaultdict(list)
    for name in sorted(units, key=lambda name: (remoteness(name, entry), name)):
        for symbol in units[name].defines:
            providers[symbol].append(name)

    def close(*first: str) -> _Closure:
        taken, passed = list(first), dict[str, str]()
        defined = {symbol for name in first for symbol in units[name].defines}
        for name in taken:
            for symbol in sorted(units[name].needs - defined):
                if symbol in providers and symbol not in defined:
                    best, *others = providers[symbol]
                    taken.append(best)
                    defined |= units[best].defines
                    passed |= dict.fromkeys(others, best)
        return _Closure(tuple(taken), passed)

    likeliest = close(entry)
    yield Link(likeliest.taken)
    rivals = [name for name in likeliest.passed_over if name not in likeliest.taken]
    # Yield one more than is ever judged, so that the caller can tell when there are too many.
    for rival in rivals[: MAX_CANDIDATES + 1]:
        is_remoter = remoteness(rival, entry) > remoteness(likeliest.passed_over[rival], entry)
        yield Link(close(entry, rival).taken, f"with {rival}", is_remoter)
