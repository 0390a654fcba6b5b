"""Find the uses of forbidden functions, methods and modules in a Python program."""

import builtins
from collections.abc import Sequence

from judge.languages.forbidden import TOO_COMPLEX, Use, Uses
from judge.languages.python.outline import parse
from judge.model.program import Source
from judge.syntax import TooComplexError
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.python_names import library_mentions


def uses_in(source: Source, names: Sequence[str]) -> Uses:
    files = dict(source.files)
    parsed = {name: parse(files[name]) for name in source.units_ending(".py") if name in files}
    trees = {name: tree for name, tree in parsed.items() if tree}
    wanted = {part for name in names for part in name.split(".")}
    try:
        mentions = list(library_mentions(trees, source.entry, wanted))
    except (TooComplexError, RecursionError):
        return Uses(unchecked=[(source.entry, TOO_COMPLEX)])
    found, mentioned = [], {mention.name for mention in mentions}
    for name in names:
        *owners, last = name.split(".")
        for mention in mentions:
            if mention.name != last:
                continue
            if not owners:
                counts = True
            elif mention.owners:
                counts = owners[0] in mention.owners
            else:  # a member of some value, which may come from any library that is at hand
                counts = owners[0] in mentioned or hasattr(builtins, owners[0])
            if counts:
                found.append(Use(mention.file, mention.line, name))
    why = f"judge's own Python cannot parse it, or it has over {MAX_PARSED_BYTES >> 10} KiB"
    return Uses(found, [(file, why) for file in parsed if file not in trees])
