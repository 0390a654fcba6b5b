"""Run one test with pytest, in the contestant's interpreter.

judge lends that interpreter its own pytest, whose packages `LENT_VARIABLE` lists. So the result
does not depend on what is installed there.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

LENT_VARIABLE = "JUDGE_LENT_PACKAGES"
WORKDIR = ".tests"
"""The tests' working folder, beside the student's files. No student's folder starts with a dot."""


class _LentPackages:
    """An import hook for the packages of judge's own interpreter that pytest consists of."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = {os.path.splitext(os.path.basename(path))[0]: path for path in paths}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        found = self._paths.get(name)
        if found and os.path.isdir(found):
            found = os.path.join(found, "__init__.py")
        return spec_from_file_location(name, found) if found else None


if LENT_VARIABLE in os.environ:
    sys.meta_path.insert(0, _LentPackages(os.environ.pop(LENT_VARIABLE).split(os.pathsep)))
