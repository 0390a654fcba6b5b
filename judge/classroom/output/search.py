"""Find students by a few words. `report.js` applies the same rule to the same words and tags."""

import unicodedata
from collections.abc import Collection, Iterable
from enum import IntEnum

from judge.classroom.gradebook.records import Grade, Student
from judge.classroom.personal_names import is_written_without_spaces
from judge.model.result import Verdict
from judge.text import legible

TAGS = (*Verdict, "graded", "missing", "flagged", "late", "commented")
"""A query word that is spelled exactly like a tag finds only that tag: RE does not find Renée."""
# Unicode cannot split these letters into a plain letter and an accent.
_PLAIN = str.maketrans(dict(zip("øłđðıħ", "olddih", strict=True)) | {"æ": "ae", "œ": "oe"})
_OKINA_AND_APOSTROPHE = "\u02bb\u02bc"  # Unicode calls them letters


class Closeness(IntEnum):
    """How well a query fits a student's names and IDs. The closest are listed first."""

    WHOLE_WORDS = 0
    PARTS_OF_WORDS = 1
    ONLY_NOTES = 2


def searchable(*texts: str) -> str:
    """Return the texts' words, each also without its punctuation and in plain Latin letters."""
    spellings: list[str] = []
    for word in _words(legible(" ".join(" ".join(texts).split()))):
        bare = _without_punctuation(word)
        spellings += (word, bare, bare.casefold().translate(_PLAIN))
    return " ".join(dict.fromkeys(spellings))


def searchable_names(student: Student) -> str:
    """Return a student's name and IDs as `searchable` words.

    A course site may have put a space in a name such as 张伟, with either part first. So the parts
    are also joined in both orders.
    """
    parts, joined = student.name.replace(",", " ").split(), []
    if all(map(is_written_without_spaces, parts)):
        joined = ["".join(parts), "".join(reversed(parts))]
    return searchable(student.key, student.name, *joined, *student.ids)


def tags_of(grade: Grade, verdicts: Iterable[Verdict]) -> frozenset[str]:
    tags = set[str](verdicts)
    if tags != {Verdict.AC}:  # Nearly everyone passes some group, so AC means all groups here.
        tags.discard(Verdict.AC)
    tags |= {Verdict.JE, "flagged"} if grade.status == "judge error" else {grade.status}
    if any(part.days_late for part in grade.parts.values()):
        tags.add("late")
    if grade.overrides.comments:
        tags.add("commented")
    return frozenset(tags)


class StudentSearch:
    """A query. It finds the students who have all of its tags and words."""

    def __init__(self, query: str) -> None:
        self._tags = {word for word in query.split() if word in TAGS}
        words = _words(" ".join(word for word in query.split() if word not in TAGS))
        self._words = [_without_punctuation(word) for word in words]

    def finds(self, words: str, tags: Collection[str]) -> bool:
        return self._tags.issubset(tags) and all(word in words for word in self._words)

    def closeness(self, names: str) -> Closeness:
        if not all(word in names for word in self._words):
            return Closeness.ONLY_NOTES
        if set(names.split()).issuperset(self._words):
            return Closeness.WHOLE_WORDS
        return Closeness.PARTS_OF_WORDS


def _words(text: str) -> list[str]:
    """Split at spaces and commas, into lower-case words without accents."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(char for char in letters if not unicodedata.category(char).startswith("M"))
    return text.lower().replace(",", " ").split()


def _without_punctuation(word: str) -> str:
    """Remove the punctuation from a word, unless the word is only punctuation."""
    if word.isascii() and word.isalnum():
        return word
    kept = (
        char
        for char in word
        if not unicodedata.category(char).startswith("P") and char not in _OKINA_AND_APOSTROPHE
    )
    return "".join(kept) or word
