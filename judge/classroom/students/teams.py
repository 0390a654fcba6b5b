"""Put students into teams, and combine the work of a team in which several members hand in."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import FileToReview, Student, Work
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.site import Roster, RosterRow, Site
from judge.classroom.students.identity import Directory
from judge.classroom.students.ownership import Ownership
from judge.errors import UsageError
from judge.hashing import key_of
from judge.report.as_json import points
from judge.text import counted

_MAX_TEAM, _MIN_SECTION = 5, 11


def with_groups(roster: Roster | None, listing: Roster, warn: Callable[[str], None]) -> Roster:
    """Return the roster with the groups that another table, `listing`, gives its students."""
    path = listing.table.path
    if not any(row.group for row in listing.entries):
        raise UsageError(f"{path} puts nobody in a group. Add a column called group.")
    if not roster:
        return listing
    directory, groups = Directory(roster), dict[str, str]()
    for row in (row for row in listing.entries if row.group):
        if (found := _students_for_row(row, directory)) is None:
            warn(f"{path}: {row.key} of {row.group} is not on the roster")
        elif len(found) != 1 or groups.setdefault(found[0].key, row.group) != row.group:
            raise UsageError(
                f"{path}: the row of '{row.key}' fits no one student of the roster, or that "
                "student is in two groups. Give each student one row, with the roster's ID."
            )
    entries = (replace(entry, group=groups.get(entry.key, "")) for entry in roster.entries)
    return replace(roster, entries=tuple(entries))


def _students_for_row(row: RosterRow, directory: Directory) -> list[RosterRow] | None:
    """Return the students who fit the row's ID and name, or None if the roster has neither."""
    by_id = next(filter(None, map(directory.by_id, row.ids)), [])
    by_name = directory.by_name(row.name or row.key)
    if by_id and by_name:
        return [entry for entry in by_id if entry in by_name]
    return by_id or by_name or None


def without_groups(roster: Roster) -> Roster:
    return replace(roster, entries=tuple(replace(entry, group="") for entry in roster.entries))


def share_within_groups(
    groups: Mapping[str, Sequence[str]],
    ownership: Ownership,
    warn: Callable[[str], None],
    *,
    are_teams: bool,
) -> None:
    """Give all the members of each team what any of them handed in under their own name.

    Unless `are_teams`, a large group is taken for a section, whose students are graded alone.
    """
    has_sections = any(len(members) >= _MIN_SECTION for members in groups.values())
    sections, without_hand_in = [], 0
    for group, members in groups.items():
        if (has_sections or len(members) > _MAX_TEAM) and not are_teams:
            sections.append(group)
            continue
        without_hand_in += sum(not ownership.students[key].handed_in for key in members)
        _share(group, members, ownership)
    if sections:
        warn(
            f"the students of {', '.join(sections)} are graded alone, as groups of that size look "
            "like sections. If they are teams, put `teams: true` in assignment.yaml"
        )
    if len(sections) < len(groups) and not are_teams:
        warn(
            "the roster's groups are taken for teams, "
            f"so {counted(without_hand_in, 'student')} will get "
            "a teammate's grade. If they are not teams, put `teams: false` in assignment.yaml"
        )


def _share(team: str, members: Sequence[str], ownership: Ownership) -> None:
    shared = [hand_in for key in members for hand_in in ownership.hand_ins[key]]
    for key in members:
        ownership.update(key, team=team)
        for hand_in in shared:
            if not any(_is_copy(hand_in, own) for own in ownership.hand_ins[key]):
                ownership.give(key, hand_in)


def _is_copy(one: HandIn, other: HandIn) -> bool:
    return [item.path for item in one.items] == [item.path for item in other.items]


def joint_work(works: Sequence[tuple[str, Work]]) -> Work:
    """Combine the members' work on one problem. Each comes with the name of its owner.

    The earliest work counts. If the members' results differ, it is flagged for a person.
    """
    present = _competing(works)
    if len(present) < 2:
        _, only = (present or works)[0]
        return only
    present.sort(key=lambda pair: (pair[1].is_late, _timestamp(pair[1]), pair[0]))
    first, *later = ordered = [work for _, work in present]
    flags = _team_flags(present)
    candidates = [one for work in ordered for one in _candidates(work)] if flags else []
    others = [file for work in later if work.source for file in work.source.files]
    others += (file for work in ordered for file in work.other_sources)
    return replace(
        first,
        flags=tuple(flags),
        error=next((work.error for work in ordered if work.error), None),
        candidates=tuple(candidates),
        other_sources=tuple(dict.fromkeys(others)),
    )


def _competing(works: Sequence[tuple[str, Work]]) -> list[tuple[str, Work]]:
    """Return the work that a person chose, or else all the work that is not empty."""
    chosen = [(who, work) for who, work in works if work.is_chosen]
    return chosen or [
        (who, work)
        for who, work in works
        if work.source or work.flags or work.error or work.second_runs
    ]


def _team_flags(present: Sequence[tuple[str, Work]]) -> list[Flag]:
    """Return the members' own flags, and one more if their results differ."""
    flags = [
        Flag.of(FlagKind.OF_MEMBER, flag, student=who)
        for who, work in present
        for flag in work.flags
    ]
    if len({points(work.score) for _, work in present if work.score is not None}) > 1:
        scores = (
            Flag.of(
                FlagKind.SCORE_OF_MEMBER,
                file=work.source.name,
                student=who,
                score=points(work.score),
            )
            for who, work in present
            if work.source and work.score is not None
        )
        flags.append(Flag.of(FlagKind.TEAM_SCORES_DIFFER, *scores))
    elif len({_prospects(work) for _, work in present}) > 1:
        prospects = key_of(by_member={who: _prospects(work) for who, work in present})
        flags.append(Flag.of(FlagKind.TEAM_FAILURES_DIFFER, prospects=prospects))
    return flags


def _prospects(work: Work) -> tuple[object, ...]:
    """Return the obstacles and the score of each second run of this work."""
    return tuple((r.obstacles, r.result and points(r.result.score)) for r in work.second_runs)


def _candidates(work: Work) -> Sequence[FileToReview]:
    """Return the files to choose among. Paths label them, as two files may share a name."""
    if work.candidates or not (work.source and work.result):
        return work.candidates
    text, result = work.source.main_text, work.result
    one = FileToReview(work.path, work.path, text, verdict=result.verdict, score=result.score)
    return [replace(one, submitted_at=work.submitted_at, is_late=work.is_late)]


def _timestamp(work: Work) -> float:
    return work.submitted_at.timestamp() if work.submitted_at else 0.0


def with_team_remarks(students: Sequence[Student], roster_site: Site) -> Iterator[Student]:
    """Note each student's team, and point out a late member whose teammates' times differ."""
    lateness = defaultdict(set)
    for student in students:
        lateness[student.team].add(student.late_by)
    check = Flag.of(FlagKind.LATER_THAN_TEAMMATE, roster=roster_site.roster_title)
    for student in students:
        if student.team:
            is_later = bool(student.late_by) and len(lateness[student.team]) > 1
            yield student.with_remarks(
                notes=[f"team: {student.team}"], checks=[check] if is_later else []
            )
        else:
            yield student
