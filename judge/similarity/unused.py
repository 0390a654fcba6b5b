"""Leave out what a program never uses: people paste their own template into every solution."""

from collections import defaultdict
from itertools import pairwise

from judge.syntax.code import Code


def used_stretches(code: Code, *, keep_all: bool = False) -> list[range]:
    """Return the ranges of the tokens that are used, or with `keep_all` of all but the imports.

    A range ends wherever a definition starts or ends, so the order of definitions does not matter.
    """
    owned = _stretches_by_definition(code)
    used = _reachable(code, owned)
    is_program = any(
        not code.signs_of_program.isdisjoint(code.words[part.start : part.stop])
        for owner in used
        for part in owned[owner]
    )
    if keep_all or not is_program:
        used = [None, *(at for at, one in enumerate(code.definitions) if one.names != [])]
    else:
        used = [at for at in used if at is None or not code.definitions[at].is_input_helper]
    return sorted((part for owner in used for part in owned[owner]), key=lambda part: part.start)


def _stretches_by_definition(code: Code) -> dict[int | None, list[range]]:
    """Return each definition's ranges, without the definitions inside it.

    The key None has the code that stands outside all definitions.
    """
    edges = {0, len(code.words)}.union(*((one.start, one.stop) for one in code.definitions))
    starting = {one.start: index for index, one in enumerate(code.definitions)}
    owned: dict[int | None, list[range]] = defaultdict(list)
    around: list[int] = []
    for start, stop in pairwise(sorted(edges)):
        while around and code.definitions[around[-1]].stop <= start:
            around.pop()
        if start in starting:
            around.append(starting[start])
        owned[around[-1] if around else None].append(range(start, stop))
    return owned


def _reachable(code: Code, owned: dict[int | None, list[range]]) -> list[int | None]:
    """Return the definitions in use: their parent is in use, and code in use has named them."""
    waiting: dict[str, list[int]] = defaultdict(list)
    children = defaultdict(list)
    for index, definition in enumerate(code.definitions):
        children[definition.parent].append(index)
    reached: list[int | None] = [None]
    mentioned, seen = set[str](), set[int]()
    for owner in reached:  # the list grows meanwhile
        new = {word for part in owned[owner] for word in code.words[part.start : part.stop]}
        new -= mentioned
        mentioned |= new
        due = [index for name in new & waiting.keys() for index in waiting.pop(name)]
        for index in children[owner]:
            names = code.definitions[index].names
            if names is None or not mentioned.isdisjoint(names):
                due.append(index)
            else:
                for name in names:
                    waiting[name].append(index)
        reached += set(due) - seen
        seen.update(due)
    return reached
