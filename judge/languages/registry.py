"""List the built-in families of languages, and find the family of a language or a file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from judge.languages.c import CFamily
from judge.languages.family import Family
from judge.languages.java import JavaFamily
from judge.languages.python import PythonFamily
from judge.model.program import Language, LanguageSettings, Source
from judge.model.result import RunOutcome

if TYPE_CHECKING:
    from judge.languages.crash import Ending


class AddedFamily(Family):
    """The family of the languages that `judge.yaml` adds, of which only the commands are known."""

    def read_ending(self, outcome: RunOutcome, source: Source) -> Ending:
        """Look for a Python traceback too, because the language may run on Python."""
        from judge.languages.python import tracebacks
        from judge.languages.runtimes import with_uncaught_exception

        return with_uncaught_exception(tracebacks.read_ending(outcome, source), outcome)


FAMILIES: tuple[Family, ...] = (
    PythonFamily(),
    CFamily(),
    JavaFamily(),
)


def family_for(name: str, settings: LanguageSettings) -> Family:
    """Return the family of the language that has this name and these settings."""
    return next((family for family in FAMILIES if family.claims(name, settings)), AddedFamily())


def family_by_extension(name: str) -> Family:
    """Return the family of a file, by the extensions of the built-in languages alone."""
    for family in FAMILIES:
        if any(name.lower().endswith(entry.dotted_extensions) for _, entry in family.languages):
            return family
    return AddedFamily()


def family_of(language: Language) -> Family:
    return next((family for family in FAMILIES if family.name == language.family), AddedFamily())
