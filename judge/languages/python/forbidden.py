"""Find the uses of forbidden functions, methods and modules in a Python program."""

import builtins
from collections.abc import Sequence

from judge.languages.forbidden import TOO_COMPLEX, Use, Uses
from judge.model.program import Source
from judge.syntax import Mention, TooComplexError
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.python import parse
from judge.syntax.python.names import library_mentions


def uses_in(source: Source, names: Sequence[str]) -> Uses:
    files = dict(source.files)
    parsed = {name: parse(files[name]) for name in source.units_ending(".py") if name in files}
    trees = {name: tree for name, tree in parsed.items() if tree}
    wanted = {part for name in names for part in name.split(".")}
    try:
        mentions = list(library_mentions(trees, source.entry, wanted))
    except (TooComplexError, RecursionError):
        return Uses(unchecked=[(source.entry, TOO_COMPLEX)])
    found: list[Use] = []
    mentioned = {mention.name for mention in mentions}
    for name in names:
        uses = (mention for mention in mentions if _is_use_of(name, mention, mentioned))
        found += (Use(mention.file, mention.line, name) for mention in uses)
    why = f"judge's own Python cannot parse it, or it has over {MAX_PARSED_BYTES >> 10} KiB"
    return Uses(found, [(file, why) for file in parsed if file not in trees])


def _is_use_of(forbidden: str, mention: Mention, mentioned: set[str]) -> bool:
    """True if the mention may mean the forbidden name, which is like `sort` or `math.sqrt`."""
    *owners, last = forbidden.split(".")
    if mention.name != last:
        return False
    if not owners:
        return True
    if mention.owners:
        return owners[0] in mention.owners
    # The owner is an unknown value, which may come from any library that the program imports.
    return owners[0] in mentioned or hasattr(builtins, owners[0])
