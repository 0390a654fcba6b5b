"""The families of languages that are built in."""

from judge.languages.c import CFamily
from judge.languages.family import Family
from judge.languages.java import JavaFamily
from judge.languages.python import PythonFamily
from judge.model.program import Language, LanguageSettings

FAMILIES: tuple[Family, ...] = (
    PythonFamily(),
    CFamily(),
    JavaFamily(),
)


def family_for(name: str, settings: LanguageSettings) -> Family:
    return next((family for family in FAMILIES if family.claims(name, settings)), Family())


def family_by_extension(name: str) -> Family:
    for family in FAMILIES:
        if any(name.lower().endswith(entry.dotted_extensions) for _, entry in family.languages):
            return family
    return Family()


def family_of(language: Language) -> Family:
    return next((family for family in FAMILIES if family.name == language.family), Family())
