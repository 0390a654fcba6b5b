"""Match each hand-in with its student. If its ID and name disagree, a person must decide."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.personal_names import without_accents
from judge.classroom.sites.site import Roster, RosterRow, Site
from judge.classroom.students.identity import Directory, RosterMatches
from judge.classroom.students.ownership import Ownership
from judge.classroom.students.same_person import dated_uploads, hold_back_duplicates
from judge.classroom.students.teams import share_within_groups
from judge.classroom.tables import heading_key


def find_owners(
    hand_ins: Sequence[HandIn],
    roster: Roster | None,
    site: Site,
    warn: Callable[[str], None],
    *,
    groups_are_teams: bool,
) -> Ownership:
    """Give each hand-in to its student or team, or else to a stand-in (see `Ownership`).

    Unless `groups_are_teams`, a group of the roster is a team only if it is small enough.
    """
    site.drop_placeholder_names(hand_ins, roster)
    uploads = dated_uploads(hand_ins)
    if roster:
        matcher = _Matcher(uploads, roster, site, warn)
        ownership = matcher.match()
        share_within_groups(matcher.groups, ownership, warn, are_teams=groups_are_teams)
    else:
        ownership, keys = Ownership(), Counter(hand_in.key for hand_in in hand_ins)
        for first, further in uploads.items():
            key = first.key if keys[first.key] == 1 else f"{first.key} {first.name}"
            key = ownership.add(Student(key, first.name, team=first.team))
            for hand_in in (first, *further):
                ownership.give(key, hand_in)
    hold_back_duplicates(list(uploads), ownership, has_roster=bool(roster))
    _hold_back_sections(ownership, has_roster=bool(roster))
    _note_namesakes(ownership)
    return ownership


class _Claim(Struct, frozen=True):
    """A hand-in that fits exactly one student, by ID or only by name."""

    hand_in: HandIn
    has_id: bool


class _Matcher:
    """This matches the hand-ins of a download with the students of a roster."""

    def __init__(
        self,
        uploads: dict[HandIn, list[HandIn]],
        roster: Roster,
        site: Site,
        warn: Callable[[str], None],
    ) -> None:
        """`uploads` maps each person's first hand-in to their further ones."""
        self._uploads = {first: list(further) for first, further in uploads.items()}
        self._directory, self._site, self._warn = Directory(roster), site, warn
        self._ownership = Ownership()
        for entry in roster.entries:
            self._ownership.add(_student(entry))
        self._is_same_site = roster.is_from(site)
        self._sharing: set[str] = set()
        self._claims: dict[RosterRow, list[_Claim]] = defaultdict(list)

    @property
    def groups(self) -> dict[str, list[str]]:
        """The members of each group in which someone has handed in under their own name."""
        members: dict[str, list[str]] = defaultdict(list)
        for entry in self._directory.roster.entries:
            if entry.group in self._sharing:
                members[entry.group].append(entry.key)
        return members

    def match(self) -> Ownership:
        hand_ins = list(self._uploads)
        evidence = [self._directory.evidence(hand_in, self._site) for hand_in in hand_ins]
        other_names = _names_off_the_roster(hand_ins, evidence)
        # If the roster has the site's own IDs, a hand-in that fits only by name probably belongs to
        # another person with the same name.
        has_ids = self._is_same_site or (
            self._site.id_scope != "assignment" and any(one.by_id for one in evidence)
        )
        for hand_in, one in zip(hand_ins, evidence, strict=True):
            if both := [entry for entry in one.by_id if entry in one.by_name]:
                self._claim(hand_in, both, one)
            elif not self._give_to_team(hand_in, one.by_id):
                self._match_by_id_or_name(hand_in, one, other_names.get(hand_in), has_ids=has_ids)
        for entry, claims in self._claims.items():
            if own := self._settle_claims(entry, claims):
                self._give(entry, own)
        self._give_further()
        if 2 * len(self._ownership.unmatched) > len(hand_ins):
            path = self._directory.roster.table.path
            self._warn(f"most hand-ins fit nobody in {path}. Is it this assignment's?")
        return self._ownership

    def _match_by_id_or_name(
        self, hand_in: HandIn, evidence: RosterMatches, other_name: str | None, *, has_ids: bool
    ) -> None:
        """Match a hand-in whose ID and name do not both fit the same student."""
        by_id, by_name = evidence.by_id, evidence.by_name
        if by_id and (by_name or other_name or self._site.is_strangers(hand_in, by_id[0])):
            why = Flag.of(
                FlagKind.NUMBER_AND_NAME_DISAGREE,
                student=by_id[0].name or by_id[0].key,
                name=by_name[0].name if by_name else other_name or hand_in.name,
            )
            self._unmatch(hand_in, by_id + by_name, why, has_grade=False)
        elif by_name and has_ids and _has_number_and_name(hand_in):
            self._unmatch(
                hand_in, by_name, Flag.of(FlagKind.ONLY_NAME_FITS, students=_keys(by_name))
            )
        else:
            self._claim(hand_in, by_id or by_name, evidence)

    def _claim(self, hand_in: HandIn, found: list[RosterRow], evidence: RosterMatches) -> None:
        """Claim the hand-in for the one student who was found, or else leave it unmatched."""
        if len(found) == 1:
            self._claims[found[0]].append(_Claim(hand_in, bool(evidence.by_id)))
        elif maybe := found or evidence.maybe:
            self._unmatch(
                hand_in, maybe, Flag.of(FlagKind.POSSIBLE_STUDENTS, students=_keys(maybe))
            )
        else:
            self._unmatch(hand_in, [], Flag.of(FlagKind.NOT_ON_ROSTER))

    def _give_further(self) -> None:
        """Give each student's further uploads to whoever has their first one."""
        for key, own in self._ownership.hand_ins.items():
            for hand_in in [further for first in own for further in self._uploads[first]]:
                self._ownership.give(key, hand_in)

    def _give_to_team(self, hand_in: HandIn, by_id: list[RosterRow]) -> bool:
        """Handle a hand-in that is named after a group. Return False for any other hand-in."""
        name = hand_in.name or hand_in.key
        if not hand_in.name and (by_id or self._site.id_scope == "assignment"):
            return False  # the student 7 is not the group 7
        members = self._directory.members(name)
        if not members:
            return False
        uploader = by_id if self._site.names_team_uploader else []
        groups = {entry.group for entry in members}
        if len(groups) > 1 and uploader and uploader[0].group in groups:
            members, groups = self._directory.members(uploader[0].group), {uploader[0].group}
        if len(groups) > 1 or any(entry not in members for entry in uploader):
            why = _unclear_team(tuple(sorted(groups)), uploader)
            self._unmatch(hand_in, list(dict.fromkeys(members + uploader)), why, has_grade=False)
            return True
        for entry in members:
            self._ownership.update(entry.key, team=entry.group)
            self._ownership.give(entry.key, hand_in)
        return True

    def _settle_claims(self, entry: RosterRow, claims: list[_Claim]) -> list[HandIn]:
        """Return the claimed hand-ins that are this student's, and leave the others unmatched.

        Two people can have the same name, and a student can type another student's ID.
        """
        own = [claim.hand_in for claim in claims if claim.has_id]
        if len({hand_in.name for hand_in in own}) > 1:
            own = [one for one in own if entry in self._directory.by_name(one.name)][:1]
        if len(claims) == 1:
            own = [claims[0].hand_in]
        for claim in claims:
            if claim.hand_in not in own:
                why = Flag.of(FlagKind.ONE_OF_SEVERAL_HAND_INS, student=entry.key)
                self._unmatch(claim.hand_in, [entry], why)
        return own

    def _give(self, entry: RosterRow, own: list[HandIn]) -> None:
        """Join these hand-ins into the first one, and give that to the student."""
        first, student = own[0], self._ownership.students[entry.key]
        for hand_in in own[1:]:
            first.items += hand_in.items
            self._uploads[first] += self._uploads[hand_in]
        self._ownership.update(
            entry.key, name=student.name or first.name, team=student.team or first.team
        )
        self._ownership.give(entry.key, first)
        if first.name and entry.name and not (entry.group or _could_spell(first.name, entry.name)):
            may_be_team = self._site.names_team_uploader
            kind = FlagKind.OTHER_NAME_OR_TEAM if may_be_team else FlagKind.OTHER_NAME
            self._ownership.add_check(entry.key, Flag.of(kind, name=first.name))
        is_alone = self._is_same_site and not self._site.shares_with_group(first, entry)
        if entry.group and not is_alone:
            self._sharing.add(entry.group)

    def _unmatch(
        self, hand_in: HandIn, maybe: list[RosterRow], why: Flag, *, has_grade: bool = True
    ) -> None:
        """Give a hand-in to a new stand-in. `maybe` lists the students who might own it."""
        student = Student(hand_in.key, hand_in.name, team=hand_in.team)
        remarks = (why,)
        key = self._ownership.add(
            replace(student, checks=remarks) if has_grade else replace(student, flags=remarks)
        )
        self._ownership.give(key, hand_in)
        self._ownership.unmatched.append(key)
        for entry in maybe:
            self._ownership.add_possible_owner(key, entry.key)


def _unclear_team(teams: tuple[str, ...], uploader: Sequence[RosterRow]) -> Flag:
    if uploader:
        return Flag.of(FlagKind.UPLOADER_NOT_IN_TEAM, teams=teams, student=uploader[0].name)
    return Flag.of(FlagKind.POSSIBLE_TEAMS, teams=teams)


def _keys(entries: Sequence[RosterRow]) -> tuple[str, ...]:
    return tuple(entry.key for entry in entries)


def _student(entry: RosterRow) -> Student:
    return Student(
        entry.key,
        entry.shown_name or entry.name,
        ids=entry.ids,
        late_by=entry.late_by,
        has_own_due=entry.has_own_due,
        notes=entry.notes,
    )


def _has_number_and_name(hand_in: HandIn) -> bool:
    if hand_in.folder_name:
        return bool(hand_in.folder_name.ids)
    return hand_in.name not in ("", hand_in.key)


def _names_off_the_roster(
    hand_ins: Sequence[HandIn], evidence: Sequence[RosterMatches]
) -> dict[HandIn, str]:
    """Find the folders that have a student's ID beside another name, and return those names.

    Any word might be a name, so this is done only if at least half of the folders have a name from
    the roster.
    """
    if 2 * sum(bool(one.by_name or one.maybe) for one in evidence) < len(evidence):
        return {}
    common = _common_words(hand_ins)
    found = {}
    for hand_in, one in zip(hand_ins, evidence, strict=True):
        if not (hand_in.folder_name and hand_in.folder_name.ids and one.by_id):
            continue
        words = hand_in.folder_name.words
        name = " ".join(word for word in words if word not in common)
        spellings = " ".join((one.by_id[0].name, *one.by_id[0].ids))
        if name and one.by_id[0].name and not _could_spell(name, spellings):
            found[hand_in] = name.title()
    return found


def _common_words(hand_ins: Sequence[HandIn]) -> set[str]:
    """Return the words that are in most folder names, such as the name of the course."""
    uses = Counter(w for one in hand_ins if one.folder_name for w in set(one.folder_name.words))
    return {word for word, count in uses.items() if count > max(len(hand_ins) // 2, 1)}


def _could_spell(letters: str, name: str) -> bool:
    """True if `letters` could mean this name. A site may join its words and drop characters."""
    ours = heading_key(without_accents(letters))
    words = map(heading_key, without_accents(name).replace(",", " ").split())
    return any(word and (word in ours or ours in word or word[:2] == ours[:2]) for word in words)


def _hold_back_sections(ownership: Ownership, *, has_roster: bool) -> None:
    """Flag each folder that may hold several students, unless the roster says whose it is."""
    kind = FlagKind.MAY_BE_SECTION if has_roster else FlagKind.MAY_BE_SECTION_WITHOUT_ROSTER
    for key in ownership.unmatched if has_roster else ownership.students:
        for hand_in in ownership.hand_ins[key]:
            if hand_in.possible_students:
                ownership.add_flag(key, Flag.of(kind, students=tuple(hand_in.possible_students)))


def _note_namesakes(ownership: Ownership) -> None:
    namesakes = defaultdict(list)
    for key, student in ownership.students.items():
        namesakes[heading_key(student.name)].append(key)
    for name, keys in namesakes.items():
        if not name or len(keys) < 2:
            continue
        for key in keys:
            other = next(other for other in keys if other != key)
            ownership.add_check(key, Flag.of(FlagKind.SAME_NAME, student=other))
