"""Choose the modules that the fork server imports before it starts a Python program.

There are three fixed sets. The choice depends only on the program, so that its measured time and
memory do not depend on which programs ran before.
"""

from judge.model.program import Source

_LIGHT = (
    *("__future__", "array", "bisect", "collections", "copy", "functools", "heapq", "itertools"),
    *("math", "operator"),
)
_COMMON = (
    *_LIGHT,
    *("dataclasses", "datetime", "decimal", "enum", "fractions", "json", "random", "re"),
    *("statistics", "string", "typing"),
)
# numpy imports `threading`. The smaller sets leave it out, as it makes every fork a fifth slower.
_NUMPY = (*_COMMON, "numpy", "numpy.random")
SETS = (_LIGHT, _COMMON, _NUMPY)
"""Each set holds the one before it. A larger set is slower to start and to fork."""


def preloads_for(source: Source) -> tuple[str, ...]:
    """Return the smallest set that has all the preloadable modules which the program imports."""
    used = set(source.units_ending(".py"))
    texts = [text for name, text in source.files if name in used and b"import" in text]
    if source.driver:
        texts.append(source.driver.text)
    # Parsing takes time, so skip each file that cannot import any of these modules.
    texts = [text for text in texts if any(name.encode() in text for name in _NUMPY)]
    if not texts:
        return ()
    from judge.syntax.python.imports import imported_on_loading

    wanted = {name for text in texts for name in imported_on_loading(text) if name in _NUMPY}
    return next(names for names in ((), *SETS) if wanted.issubset(names))
