"""Look up students on a roster by ID, name or group, however those are spelled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from judge.classroom.intake.folder_names import read_folder_name
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.personal_names import without_accents, words_of
from judge.classroom.sites.site import Roster, RosterRow, Site
from judge.classroom.tables import heading_key


class RosterMatches(Struct, frozen=True):
    """The students on the roster whom a hand-in's ID and name point to."""

    by_id: list[RosterRow]
    by_name: list[RosterRow]
    maybe: list[RosterRow] = []
    """The students who fit too weakly to be given the hand-in without asking a person."""


class Directory:
    """An index of a roster. Each look-up tries the exact spelling before looser ones."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._index: dict[tuple[str, str], list[RosterRow]] = defaultdict(list)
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

    def by_id(self, text: str) -> list[RosterRow]:
        key = text.casefold()
        return self._first([("key", key), ("id", key), ("loose", key.lstrip("0"))])

    def by_name(self, name: str) -> list[RosterRow]:
        return self._first(_name_keys(name))

    def members(self, group: str) -> list[RosterRow]:
        """Return the members of the groups with this name. A site may drop case and punctuation."""
        return self._first(_group_keys(group))

    def evidence(self, hand_in: HandIn, site: Site) -> RosterMatches:
        key, by_name = hand_in.key, self.by_name(hand_in.name)
        if self.roster.is_from(site):
            return RosterMatches(self._first([("key", key.casefold())]), by_name)
        if site.id_scope != "school":
            # A site's own numbers are certain only in its own gradebook.
            by_id = self._first([("id", key.casefold())])
            is_usable = site.id_scope == "site" and not by_name
            return RosterMatches(
                [entry for entry in by_id if is_usable or entry in by_name], by_name
            )
        if hand_in.name or hand_in.aliases:  # an email address is surer than a name
            by_alias = next(filter(None, map(self.by_id, hand_in.aliases)), [])
            return RosterMatches(self.by_id(key) or by_alias, by_alias or by_name)
        if by_id := self.by_id(key):
            return RosterMatches(by_id, self._named_inside(hand_in))
        if by_name := self.by_name(key):  # Lina may be Li Na, or Lina Berg
            by_word = self._first([("word", key.casefold())])
            return RosterMatches([], list(dict.fromkeys(by_name + by_word)))
        return self._evidence_in_parts(hand_in)

    def _evidence_in_parts(self, hand_in: HandIn) -> RosterMatches:
        """Return the evidence in a folder name of several parts, such as 20260107_Zhang_San."""
        name = hand_in.folder_name or read_folder_name(hand_in.key, ())
        by_name = self._named_in([name.undated]) or self._named_inside(hand_in)
        by_id = list(dict.fromkeys(entry for number in name.ids for entry in self.by_id(number)))
        of_teams = [entry for number in name.team_numbers for entry in self.by_id(number)]
        if sure := [entry for entry in by_id if entry in by_name or entry not in of_teams]:
            return RosterMatches(sure, by_name)
        if name.is_dated and (whole := self.by_name(" ".join(name.words))):
            return RosterMatches([], whole)
        # A name that stands among other words may be part of another person's longer name.
        return RosterMatches([], [], maybe=by_name or by_id)

    def _named_inside(self, hand_in: HandIn) -> list[RosterRow]:
        """Return the students who are named by subfolders, if a person arranged the download."""
        items = [item for item in hand_in.items if hand_in.folder_name and not item.skip]
        return self._named_in(
            sorted({part for item in items for part in item.name.split("/")[:-1]})
        )

    def _named_in(self, texts: Iterable[str]) -> list[RosterRow]:
        found = (entry for text in texts for part in _parts(text) for entry in self.by_name(part))
        return list(dict.fromkeys(found))

    def _first(self, keys: Iterable[tuple[str, str]]) -> list[RosterRow]:
        """Return the students under the first of these index keys that has any."""
        return next(filter(None, (self._index.get(key) for key in keys if key[1])), [])


def _name_keys(name: str) -> list[tuple[str, str]]:
    """Return a name's index keys: with the family name first or last, with or without accents."""
    keys = []
    for kind, words in (("name", words_of(name)), ("bare name", words_of(without_accents(name)))):
        orders = (words, words[-1:] + words[:-1], words[1:] + words[:1])
        keys += [(kind, "".join(order)) for order in orders]
    return list(dict.fromkeys(keys))


def _group_keys(group: str) -> list[tuple[str, str]]:
    return [("group", group.replace("_", " ")), ("loose group", heading_key(group))]


def _parts(text: str) -> Iterator[str]:
    """Yield each run of up to four words. Each Chinese character counts as a word."""
    pieces = re.findall(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+", text)
    for start in range(len(pieces)):
        yield from (" ".join(pieces[start : start + size]) for size in range(1, 5))
