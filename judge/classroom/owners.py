"""Say whose each hand-in is. Where its number and its name disagree, it is nobody's yet."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct, field

from judge.classroom.gradebook.records import Student
from judge.classroom.identity import Directory
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.roster_records import Entry, Roster
from judge.classroom.sites.site import Site
from judge.classroom.tables import heading_key
from judge.classroom.teams import share_within_groups


class Ownership(Struct):
    hand_ins: dict[Student, list[HandIn]] = field(default_factory=dict)
    """For every student, their own first. Only a team has several."""
    unmatched: list[Student] = field(default_factory=list)
    """Those who stand for a hand-in that is nobody's on the roster."""

    def give(self, student: Student, hand_in: HandIn) -> None:
        self.hand_ins.setdefault(student, []).append(hand_in)
        student.handed_in = True

    def transfer(self, stand_in: Student, students: Sequence[Student]) -> None:
        """A person has said whose an unmatched hand-in is."""
        self.unmatched.remove(stand_in)
        for hand_in in self.hand_ins.pop(stand_in):
            for student in students:
                self.give(student, hand_in)
        for student in self.hand_ins:
            student.may_own[:] = (key for key in student.may_own if key != stand_in.key)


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
    if roster:
        joining = _Joining(roster, site, warn)
        ownership = joining.join(hand_ins)
        share_within_groups(joining.groups, ownership.hand_ins, warn, are_teams=groups_are_teams)
    else:
        ownership, keys = Ownership(), Counter(hand_in.key for hand_in in hand_ins)
        for hand_in in hand_ins:
            key = hand_in.key if keys[hand_in.key] == 1 else f"{hand_in.key} {hand_in.name}"
            ownership.give(student := Student(key, hand_in.name, team=hand_in.team), hand_in)
            ownership.unmatched += [student] if hand_in.may_belong_to else []
    owners = {h.key: student for student, own in ownership.hand_ins.items() for h in own[:1]}
    for stand_in in ownership.unmatched:
        if owner := owners.get(ownership.hand_ins[stand_in][0].may_belong_to or ""):
            owner.may_own.append(stand_in.key)
    _note_namesakes(list(ownership.hand_ins))
    return ownership


class _Joining:
    def __init__(self, roster: Roster, site: Site, warn: Callable[[str], None]) -> None:
        self._directory, self._site, self._warn = Directory(roster), site, warn
        self._students = {entry: _student(entry) for entry in roster.entries}
        self._ownership = Ownership({student: [] for student in self._students.values()})
        self._keys = {entry.key for entry in roster.entries}
        self._is_same_site = roster.is_from(site)
        self._sharing: set[str] = set()

    @property
    def groups(self) -> dict[str, list[Student]]:
        """Those in which a member has handed in under their own name."""
        members: dict[str, list[Student]] = defaultdict(list)
        for entry, student in self._students.items():
            members[entry.group] += [student] if entry.group in self._sharing else []
        return {group: students for group, students in members.items() if students}

    def join(self, hand_ins: Sequence[HandIn]) -> Ownership:
        evidence = [self._directory.evidence(hand_in, self._site) for hand_in in hand_ins]
        # Where the roster has the site's own IDs, a name alone is a namesake's.
        has_ids = self._is_same_site or (
            self._site.id_scope != "assignment" and any(ids for ids, _ in evidence)
        )
        claims: dict[Entry, list[tuple[HandIn, bool]]] = defaultdict(list)
        for hand_in, (by_id, by_name) in zip(hand_ins, evidence, strict=True):
            both = [entry for entry in by_id if entry in by_name]
            if not both and self._joins_as_team(hand_in, by_id):
                continue
            found = both or by_id or by_name
            keys = " or ".join(entry.key for entry in found)
            if by_id and not both and (by_name or self._site.is_strangers(hand_in, by_id[0])):
                name = by_name[0].name if by_name else hand_in.name
                why = f"has the number of {by_id[0].name or by_id[0].key} but the name {name}"
                self._leave(hand_in, by_id + by_name, why, has_grade=False)
            elif by_name and not by_id and has_ids and hand_in.name not in ("", hand_in.key):
                self._leave(hand_in, found, f"is not on the roster, but has the name of {keys}")
            elif len(found) == 1:
                claims[found[0]].append((hand_in, bool(by_id)))
            else:
                self._leave(hand_in, found, f"could be {keys} on the roster" if keys else "")
        for entry, claimed in claims.items():
            self._settle(entry, claimed)
        if 2 * len(self._ownership.unmatched) > len(hand_ins):
            path = self._directory.roster.table.path
            self._warn(f"most hand-ins fit nobody in {path}. Is it this assignment's?")
        return self._ownership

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
            why = f"could be the work of {' or '.join(sorted(groups))}"
            why += f", but has the number of {uploader[0].name}" if uploader else ""
            self._leave(hand_in, list(dict.fromkeys(members + uploader)), why, has_grade=False)
            return True
        for entry in members:
            self._students[entry].team = entry.group
            self._ownership.give(self._students[entry], hand_in)
        return True

    def _settle(self, entry: Entry, claimed: list[tuple[HandIn, bool]]) -> None:
        """Two people may share a name, and one may have typed another's number."""
        numbered = [hand_in for hand_in, has_id in claimed if has_id]
        if len({hand_in.name for hand_in in numbered}) > 1:
            numbered = [h for h in numbered if entry in self._directory.by_name(h.name)][:1]
        own = numbered or [hand_in for hand_in, _ in claimed if len(claimed) == 1]
        for hand_in in (hand_in for hand_in, _ in claimed if hand_in not in own):
            why = f"is one of several hand-ins that fit {entry.key} on the roster"
            self._leave(hand_in, [entry], why)
        if not own:
            return
        first, student = own[0], self._students[entry]
        first.items += (item for hand_in in own[1:] for item in hand_in.items)
        student.name, student.team = student.name or first.name, student.team or first.team
        self._ownership.give(student, first)
        if first.name and entry.name and not _could_spell(first.name, entry.name):
            advice = ": if that is a team, name its members with --groups"
            advice *= self._site.names_team_uploader
            student.checks += [f"handed in as {first.name}{advice}"] * (not entry.group)
        is_alone = self._is_same_site and not self._site.shares_with_group(first, entry)
        self._sharing |= {entry.group} if entry.group and not is_alone else set()

    def _leave(
        self, hand_in: HandIn, maybe: list[Entry], why: str, *, has_grade: bool = True
    ) -> None:
        key = hand_in.key
        while key in self._keys:  # it must not be uploaded under that student's ID
            key += " (unmatched)"
        self._keys.add(key)
        student = Student(key, hand_in.name, team=hand_in.team)
        (student.checks if has_grade else student.doubts).append(why or "is not on the roster")
        self._ownership.give(student, hand_in)
        self._ownership.unmatched.append(student)
        for entry in maybe:
            self._students[entry].may_own.append(key)


def _student(entry: Entry) -> Student:
    return Student(
        entry.key,
        entry.name,
        late_by=entry.late_by,
        has_own_due=entry.has_own_due,
        notes=list(entry.notes),
    )


def _could_spell(letters: str, name: str) -> bool:
    """A site may run a name's words together, and keep only some of their characters."""
    ours = heading_key(letters)
    words = map(heading_key, name.replace(",", " ").split())
    return any(word and (word in ours or ours in word or word[:2] == ours[:2]) for word in words)


def _note_namesakes(students: Sequence[Student]) -> None:
    namesakes = defaultdict(list)
    for student in students:
        namesakes[heading_key(student.name)].append(student)
    for name, group in namesakes.items():
        for student in group if name and len(group) > 1 else ():
            other = next(other for other in group if other is not student)
            student.checks.append(f"has the same name as {other.key}; they are kept apart by ID")
