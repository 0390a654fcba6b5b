"""Say whose each hand-in is. Where its number and its name disagree, it is nobody's yet."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct, field

from judge.classroom.identity import Directory, share_a_word
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.records import Student
from judge.classroom.roster import Entry, Roster
from judge.classroom.tables import heading_key
from judge.classroom.teams import MAX_TEAM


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
    hand_ins: Sequence[HandIn], roster: Roster | None, layout: str, warn: Callable[[str], None]
) -> Ownership:
    if layout == "Moodle":
        _forget_blind_names(hand_ins, roster)
    if roster:
        ownership = _Joining(roster, layout, warn).join(hand_ins)
    else:
        ownership, keys = Ownership(), Counter(hand_in.key for hand_in in hand_ins)
        for hand_in in hand_ins:
            key = hand_in.key if keys[hand_in.key] == 1 else f"{hand_in.key} {hand_in.name}"
            ownership.give(Student(key, hand_in.name, team=hand_in.team), hand_in)
    _note_namesakes(list(ownership.hand_ins))
    return ownership


class _Joining:
    def __init__(self, roster: Roster, layout: str, warn: Callable[[str], None]) -> None:
        self._directory, self._layout, self._warn = Directory(roster), layout, warn
        self._students = {entry: _student(entry) for entry in roster.entries}
        self._ownership = Ownership({student: [] for student in self._students.values()})
        self._keys = {entry.key for entry in roster.entries}

    def join(self, hand_ins: Sequence[HandIn]) -> Ownership:
        claims: dict[Entry, list[tuple[HandIn, bool]]] = defaultdict(list)
        for hand_in in hand_ins:
            by_id, by_name = self._directory.evidence(hand_in, self._layout)
            both = [entry for entry in by_id if entry in by_name]
            if not both and self._joins_as_team(hand_in, by_id):
                continue
            found = both or by_id or by_name
            if by_id and not both and (by_name or self._is_a_stranger(hand_in, by_id[0])):
                name = by_name[0].name if by_name else hand_in.name
                why = f"has the number of {by_id[0].name or by_id[0].key} but the name {name}"
                self._leave(hand_in, by_id + by_name, why, has_grade=False)
            elif len(found) == 1:
                claims[found[0]].append((hand_in, bool(by_id)))
            else:
                keys = " or ".join(entry.key for entry in found)
                self._leave(hand_in, found, f"could be {keys} on the roster" if keys else "")
        for entry, claimed in claims.items():
            self._settle(entry, claimed)
        self._share_within_groups(list(claims))
        return self._ownership

    def _is_a_stranger(self, hand_in: HandIn, entry: Entry) -> bool:
        """In Moodle a team's number, or another assignment's, may be a participant's too."""
        is_named = self._layout == "Moodle" and hand_in.name and entry.name
        return bool(is_named) and not share_a_word(hand_in.name, entry.name)

    def _joins_as_team(self, hand_in: HandIn, by_id: list[Entry]) -> bool:
        name = hand_in.name or hand_in.key
        if not hand_in.name and (by_id or self._layout == "Moodle"):
            return False  # the student 7 is not the group 7
        members = self._directory.members(name)
        if not members:
            return False
        uploader = by_id if self._layout == "Canvas" else []  # Canvas names one member too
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
        (first, _), *others = claimed
        student = self._students[entry]
        if others and not all(has_id for _, has_id in claimed):  # two people may share a name
            for hand_in, _ in claimed:
                why = f"is one of several hand-ins that fit {entry.key} on the roster"
                self._leave(hand_in, [entry], why)
            return
        first.items += (item for hand_in, _ in others for item in hand_in.items)
        student.name, student.team = student.name or first.name, student.team or first.team
        self._ownership.give(student, first)
        is_odd = self._layout == "Canvas" and first.name and entry.name and not entry.group
        if is_odd and not _could_spell(first.name, entry.name):
            student.checks.append(
                f"handed in as {first.name}: if that is a team, name its members with --groups"
            )

    def _share_within_groups(self, claimants: list[Entry]) -> None:
        """What one member hands in under their own name is the team's."""
        groups: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._students:
            groups[entry.group].append(entry)
        sections = []
        for group in dict.fromkeys(entry.group for entry in claimants if entry.group):
            members = [self._students[entry] for entry in groups[group]]
            shared = [h for student in members for h in self._ownership.hand_ins[student]]
            # Moodle says itself whether work is a team's; before 4.1, by a prefix to each name.
            if self._layout == self._directory.roster.site == "Moodle" and not any(
                heading_key(hand_in.name).startswith(heading_key(group)) for hand_in in shared
            ):
                continue
            if len(members) > MAX_TEAM:
                sections.append(group)
                continue
            for student in members:
                student.team = group
                for hand_in in shared:
                    if not any(_is_copy(hand_in, own) for own in self._ownership.hand_ins[student]):
                        self._ownership.give(student, hand_in)
        if sections:
            self._warn(
                f"a group of more than {MAX_TEAM} is not taken for a team, so each student of "
                f"{', '.join(sections)} is graded alone"
            )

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
    notes = ["a draft in Moodle, never submitted"] * entry.status.is_draft
    return Student(entry.key, entry.name, late_by=entry.status.late_by, notes=notes)


def _is_copy(one: HandIn, other: HandIn) -> bool:
    return [item.path for item in one.items] == [item.path for item in other.items]


def _could_spell(letters: str, name: str) -> bool:
    """Canvas runs a name's words together, and keeps only some of their characters."""
    ours = heading_key(letters)
    words = map(heading_key, name.replace(",", " ").split())
    return any(word and (word in ours or ours in word or word[:2] == ours[:2]) for word in words)


def _forget_blind_names(hand_ins: Sequence[HandIn], roster: Roster | None) -> None:
    """Under blind marking everyone is called `Participant`, in the site's language."""
    blind = {"Participant"}
    if roster and roster.worksheet:
        blind.add(roster.worksheet.participant(roster.entries[0].cells)[0])
    if len(hand_ins) > 2 and len({hand_in.name for hand_in in hand_ins}) == 1:
        blind.add(hand_ins[0].name)
    for hand_in in hand_ins:
        if heading_key(hand_in.name) in map(heading_key, blind):
            hand_in.name = ""


def _note_namesakes(students: Sequence[Student]) -> None:
    namesakes = defaultdict(list)
    for student in students:
        namesakes[heading_key(student.name)].append(student)
    for name, group in namesakes.items():
        for student in group if name and len(group) > 1 else ():
            other = next(other for other in group if other is not student)
            student.checks.append(f"has the same name as {other.key}; they are kept apart by ID")
