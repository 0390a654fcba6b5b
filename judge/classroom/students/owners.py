"""Say whose each hand-in is. Where its number and its name disagree, it is nobody's yet."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.personal_names import without_accents
from judge.classroom.sites.roster_records import Entry, Roster
from judge.classroom.sites.site import Site
from judge.classroom.students.identity import Directory, Evidence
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
    """Unless `groups_are_teams`, a group must look like a team to be taken for one."""
    site.drop_placeholder_names(hand_ins, roster)
    uploads = dated_uploads(hand_ins)
    if roster:
        joining = _Joining(uploads, roster, site, warn)
        ownership = joining.join()
        share_within_groups(joining.groups, ownership, warn, are_teams=groups_are_teams)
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


class _Joining:
    def __init__(
        self,
        uploads: dict[HandIn, list[HandIn]],
        roster: Roster,
        site: Site,
        warn: Callable[[str], None],
    ) -> None:
        """`uploads` has each person's first hand-in, with their further ones."""
        self._uploads = {first: list(further) for first, further in uploads.items()}
        self._directory, self._site, self._warn = Directory(roster), site, warn
        self._ownership = Ownership()
        for entry in roster.entries:
            self._ownership.add(_student(entry))
        self._is_same_site = roster.is_from(site)
        self._sharing: set[str] = set()

    @property
    def groups(self) -> dict[str, list[str]]:
        """Those in which a member has handed in under their own name."""
        members: dict[str, list[str]] = defaultdict(list)
        for entry in self._directory.roster.entries:
            members[entry.group] += [entry.key] if entry.group in self._sharing else []
        return {group: keys for group, keys in members.items() if keys}

    def join(self) -> Ownership:
        hand_ins = list(self._uploads)
        evidence = [self._directory.evidence(hand_in, self._site) for hand_in in hand_ins]
        other_names = _names_off_the_roster(hand_ins, evidence)
        # Where the roster has the site's own IDs, a name alone is a namesake's.
        has_ids = self._is_same_site or (
            self._site.id_scope != "assignment" and any(one.by_id for one in evidence)
        )
        claims: dict[Entry, list[tuple[HandIn, bool]]] = defaultdict(list)
        for hand_in, one in zip(hand_ins, evidence, strict=True):
            by_id, by_name = one.by_id, one.by_name
            both = [entry for entry in by_id if entry in by_name]
            if not both and self._joins_as_team(hand_in, by_id):
                continue
            found = both or by_id or by_name
            is_strangers = bool(by_id) and (
                hand_in in other_names or self._site.is_strangers(hand_in, by_id[0])
            )
            if by_id and not both and (by_name or is_strangers):
                name = by_name[0].name if by_name else other_names.get(hand_in, hand_in.name)
                why = Flag.of(
                    FlagKind.NUMBER_AND_NAME_DISAGREE,
                    student=by_id[0].name or by_id[0].key,
                    name=name,
                )
                self._leave(hand_in, by_id + by_name, why, has_grade=False)
            elif by_name and not by_id and has_ids and _has_number_and_name(hand_in):
                self._leave(hand_in, found, Flag.of(FlagKind.ONLY_NAME_FITS, students=_keys(found)))
            elif len(found) == 1:
                claims[found[0]].append((hand_in, bool(by_id)))
            elif maybe := found or one.maybe:
                why = Flag.of(FlagKind.POSSIBLE_STUDENTS, students=_keys(maybe))
                self._leave(hand_in, maybe, why)
            else:
                self._leave(hand_in, [], Flag.of(FlagKind.NOT_ON_ROSTER))
        for entry, claimed in claims.items():
            self._settle(entry, claimed)
        self._give_further()
        if 2 * len(self._ownership.unmatched) > len(hand_ins):
            path = self._directory.roster.table.path
            self._warn(f"most hand-ins fit nobody in {path}. Is it this assignment's?")
        return self._ownership

    def _give_further(self) -> None:
        for key, own in self._ownership.hand_ins.items():
            for hand_in in [further for first in own for further in self._uploads[first]]:
                self._ownership.give(key, hand_in)

    def _joins_as_team(self, hand_in: HandIn, by_id: list[Entry]) -> bool:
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
            teams = tuple(sorted(groups))
            if uploader:
                why = Flag.of(FlagKind.UPLOADER_NOT_IN_TEAM, teams=teams, student=uploader[0].name)
            else:
                why = Flag.of(FlagKind.POSSIBLE_TEAMS, teams=teams)
            self._leave(hand_in, list(dict.fromkeys(members + uploader)), why, has_grade=False)
            return True
        for entry in members:
            self._ownership.update(entry.key, team=entry.group)
            self._ownership.give(entry.key, hand_in)
        return True

    def _settle(self, entry: Entry, claimed: list[tuple[HandIn, bool]]) -> None:
        """Two people may share a name, and one may have typed another's number."""
        numbered = [hand_in for hand_in, has_id in claimed if has_id]
        if len({hand_in.name for hand_in in numbered}) > 1:
            numbered = [h for h in numbered if entry in self._directory.by_name(h.name)][:1]
        own = numbered or [hand_in for hand_in, _ in claimed if len(claimed) == 1]
        for hand_in in (hand_in for hand_in, _ in claimed if hand_in not in own):
            why = Flag.of(FlagKind.ONE_OF_SEVERAL_HAND_INS, student=entry.key)
            self._leave(hand_in, [entry], why)
        if not own:
            return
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
        self._sharing |= {entry.group} if entry.group and not is_alone else set()

    def _leave(
        self, hand_in: HandIn, maybe: list[Entry], why: Flag, *, has_grade: bool = True
    ) -> None:
        student = Student(hand_in.key, hand_in.name, team=hand_in.team)
        remarks = (why,)
        key = self._ownership.add(
            replace(student, checks=remarks) if has_grade else replace(student, flags=remarks)
        )
        self._ownership.give(key, hand_in)
        self._ownership.unmatched.append(key)
        for entry in maybe:
            self._ownership.add_possible_owner(key, entry.key)


def _keys(entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(entry.key for entry in entries)


def _student(entry: Entry) -> Student:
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
    hand_ins: Sequence[HandIn], evidence: Sequence[Evidence]
) -> dict[HandIn, str]:
    """The folders that have a student's number beside a stranger's name, each with that name.

    Any word might be a name, so this is asked only where the class's folders do hold names.
    """
    if 2 * sum(bool(one.by_name or one.maybe) for one in evidence) < len(evidence):
        return {}
    uses = Counter(w for one in hand_ins if one.folder_name for w in set(one.folder_name.words))
    found = {}
    for hand_in, one in zip(hand_ins, evidence, strict=True):
        if not (hand_in.folder_name and hand_in.folder_name.ids and one.by_id):
            continue
        words = hand_in.folder_name.words
        name = " ".join(word for word in words if uses[word] <= max(len(hand_ins) // 2, 1))
        spellings = " ".join((one.by_id[0].name, *one.by_id[0].ids))
        if name and one.by_id[0].name and not _could_spell(name, spellings):
            found[hand_in] = name.title()
    return found


def _could_spell(letters: str, name: str) -> bool:
    """A site may run a name's words together, and keep only some of their characters."""
    ours = heading_key(without_accents(letters))
    words = map(heading_key, without_accents(name).replace(",", " ").split())
    return any(word and (word in ours or ours in word or word[:2] == ours[:2]) for word in words)


def _hold_back_sections(ownership: Ownership, *, has_roster: bool) -> None:
    """A folder that may hold several students has no grade, unless the roster says whose it is."""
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
        for key in keys if name and len(keys) > 1 else ():
            other = next(other for other in keys if other != key)
            ownership.add_check(key, Flag.of(FlagKind.SAME_NAME, student=other))
