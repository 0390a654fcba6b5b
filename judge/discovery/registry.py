"""Choose the function that finds a language's programs among a student's files."""

from collections.abc import Iterable

from judge.discovery import added, c, java, python
from judge.discovery.candidate import Candidate, Project
from judge.languages.family import Family

_FINDERS = {"python": python.candidates, "c": c.candidates, "java": java.candidates}

RECOGNISERS = (
    ("java", ".java", java.resembles),
    ("cpp", ".cpp", c.resembles_cpp),
    ("c", ".c", c.resembles_c),
    ("python", ".py", python.resembles),
)
"""Each row has a language, its extension, and a test of whether a text looks like that language.

Python's test is the weakest, so it is last.
"""


def candidates_in(project: Project, language: str, family: Family) -> Iterable[Candidate]:
    return _FINDERS.get(family.name, added.candidates)(project, language)
