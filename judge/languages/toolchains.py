"""Choose the language for a source."""

from functools import cached_property

from judge.languages.python import find_python
from judge.languages.sources import make_program
from judge.model import Language, Program, Source


class Toolchains:
    def __init__(self, python: str | None = None) -> None:
        self._python = python

    @cached_property
    def python(self) -> Language:
        return find_python(self._python)

    @property
    def extensions(self) -> tuple[str, ...]:
        return (".py",)

    def program(self, source: Source) -> Program:
        return make_program(source, self.python)
