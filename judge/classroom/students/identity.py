"""Find on a roster whom an ID or a name means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from judge.classroom.intake.hand_in import HandIn
from judge.classroom.personal_names import without_accents, words_of
from judge.classroom.sites.roster_records import Entry, Roster
from judge.classroom.sites.site import Site
from judge.classroom.tables import heading_key


class Directory:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._index: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in roster.entries:
            keys = {("key", entry.key.casefold()), *_name_keys(entry.name)}
            keys |= {("word", word) for word in words_of(entry.name)}
            for text in map(str.casefold, entry.ids):
                keys |= {("id", text), ("loose", text.partition("@")[0].lstrip("0"))}
            if entry.group:
                keys |= {*_group_keys(entry.group)}
            for key in keys:
                self._index[key].append(entry)

    def knows(self, text: str) -> bool:
        return bool(text and (self.by_id(text) or self.by_name(text) or self.members(text)))

    def by_id(self, text: str) -> list[Entry]:
        key = text.casefold()
        return self._first([("key", key), ("id", key), ("loose", key.lstrip("0"))])

    def by_name(self, name: str) -> list[Entry]:
        return self._first(_name_keys(name))

    def members(self, group: str) -> list[Entry]:
        """Of the groups that a course site may have written so: it drops case and punctuation."""
        return self._first(_group_keys(group))

    def evidence(self, hand_in: HandIn, site: Site) -> tuple[list[Entry], list[Entry]]:
        """(whom its number means, whom its name means)"""
        key, by_name = hand_in.key, self.by_name(hand_in.name)
        if self.roster.is_from(site):
            return self._first([("key", key.casefold())]), by_name
        if site.id_scope != "school":
            # A site's own numbers are certain only in its own gradebook.
            by_id = self._first([("id", key.casefold())])
            is_usable = site.id_scope == "site" and not by_name
            return [entry for entry in by_id if is_usable or entry in by_name], by_name
        if hand_in.name or hand_in.aliases:  # an address says more than a name
            by_alias = next(filter(None, map(self.by_id, hand_in.aliases)), [])
            return self.by_id(key) or by_alias, by_alias or by_name
        if by_id := self.by_id(key):
            return by_id, []
        if by_name := self.by_name(key):  # Lina may be Li Na, or Lina Berg
            return [], list(dict.fromkeys(by_name + self._first([("word", key.casefold())])))
        # Such as 20260107_Zhang_San. A part of a name is too little to go by alone.
        by_id = [entry for number in re.findall(r"\d{4,}", key) for entry in self.by_id(number)]
        by_name = [entry for part in _parts(key) for entry in self.by_name(part)] if by_id else []
        return list(dict.fromkeys(by_id)), list(dict.fromkeys(by_name))

    def _first(self, keys: Iterable[tuple[str, str]]) -> list[Entry]:
        return next(filter(None, (self._index.get(key) for key in keys if key[1])), [])


def _name_keys(name: str) -> list[tuple[str, str]]:
    """A name's letters, with the family name first and last; then the same without accents."""
    keys = []
    for kind, words in (("name", words_of(name)), ("bare name", words_of(without_accents(name)))):
        orders = (words, words[-1:] + words[:-1], words[1:] + words[:1])
        keys += [(kind, "".join(order)) for order in orders]
    return list(dict.fromkeys(keys))


def _group_keys(group: str) -> list[tuple[str, str]]:
    return [("group", group.replace("_", " ")), ("loose group", heading_key(group))]


def _parts(text: str) -> Iterator[str]:
    """Each run of up to four words, or of characters in a script that has no spaces."""
    pieces = re.findall(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+", text)
    for start in range(len(pieces)):
        yield from (" ".join(pieces[start : start + size]) for size in range(1, 5))
