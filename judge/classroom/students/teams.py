"""Who is in which team, and what a team's work comes to when several members hand in."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import FileToReview, Work
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.roster_records import Roster
from judge.classroom.students.identity import Directory
from judge.classroom.students.ownership import Ownership
from judge.errors import UsageError
from judge.report.as_json import points
from judge.text import counted

_MAX_TEAM, _MIN_SECTION = 5, 11


def with_groups(roster: Roster | None, listing: Roster, warn: Callable[[str], None]) -> Roster:
    """The roster, with the groups that another table gives its students."""
    path = listing.table.path
    if not any(row.group for row in listing.entries):
        raise UsageError(f"{path} puts nobody in a group. Add a column called group.")
    if not roster:
        return listing
    directory, groups = Directory(roster), dict[str, str]()
    for row in (row for row in listing.entries if row.group):
        by_id = next(filter(None, map(directory.by_id, row.ids)), [])
        by_name = directory.by_name(row.name or row.key)
        found = [entry for entry in by_id if entry in by_name or not by_name] or by_name * (
            not by_id
        )
        if not by_id and not by_name:
            warn(f"{path}: {row.key} of {row.group} is not on the roster")
        elif len(found) != 1 or groups.setdefault(found[0].key, row.group) != row.group:
            raise UsageError(
                f"{path}: the row of '{row.key}' fits no one student of the roster, or that "
                "student is in two groups. Give each student one row, with the roster's ID."
            )
    entries = (replace(entry, group=groups.get(entry.key, "")) for entry in roster.entries)
    return replace(roster, entries=tuple(entries))


def without_groups(roster: Roster) -> Roster:
    return replace(roster, entries=tuple(replace(entry, group="") for entry in roster.entries))


def share_within_groups(
    groups: Mapping[str, Sequence[str]],
    ownership: Ownership,
    warn: Callable[[str], None],
    *,
    are_teams: bool,
) -> None:
    """What one member hands in under their own name is the team's. But a group may be a section."""
    largest = 0 if max(map(len, groups.values()), default=0) >= _MIN_SECTION else _MAX_TEAM
    sections, gainers = [], 0
    for group, members in groups.items():
        if len(members) > largest and not are_teams:
            sections.append(group)
            continue
        shared = [hand_in for key in members for hand_in in ownership.hand_ins[key]]
        for key in members:
            gainers += not ownership.students[key].handed_in
            ownership.update(key, team=group)
            for hand_in in shared:
                if not any(_is_copy(hand_in, own) for own in ownership.hand_ins[key]):
                    ownership.give(key, hand_in)
    if sections:
        warn(
            f"the students of {', '.join(sections)} are graded alone, as groups of that size look "
            "like sections. If they are teams, put `teams: true` in assignment.yaml"
        )
    if len(sections) < len(groups) and not are_teams:
        warn(
            f"the roster's groups are taken for teams, so {counted(gainers, 'student')} will get "
            "a teammate's grade. If they are not teams, put `teams: false` in assignment.yaml"
        )


def _is_copy(one: HandIn, other: HandIn) -> bool:
    return [item.path for item in one.items] == [item.path for item in other.items]


def joint_work(works: Sequence[tuple[str, Work]]) -> Work:
    """Of a team's hand-ins, each with its owner's name. The earliest counts if all agree."""
    present = [(who, w) for who, w in works if w.is_chosen] or [
        (who, work)
        for who, work in works
        if work.source or work.flags or work.error or work.second_runs
    ]
    if len(present) < 2:
        return (present or works)[0][1]
    present.sort(key=lambda pair: (pair[1].is_late, _timestamp(pair[1]), pair[0]))
    first = present[0][1]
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
        flags.append(Flag.of(FlagKind.TEAM_FAILURES_DIFFER))
    error = next((work.error for _, work in present if work.error), None)
    candidates = (one for _, work in present if flags for one in _candidates(work))
    others = [file for _, work in present[1:] if work.source for file in work.source.files]
    others += (file for _, work in present for file in work.other_sources)
    return replace(
        first,
        flags=tuple(flags),
        error=error,
        candidates=tuple(candidates),
        other_sources=tuple(dict.fromkeys(others)),
    )


def _prospects(work: Work) -> tuple[object, ...]:
    """What it would earn under each leniency."""
    return tuple((r.obstacles, r.result and points(r.result.score)) for r in work.second_runs)


def _candidates(work: Work) -> Sequence[FileToReview]:
    """By their paths, as members' files may have one name."""
    if work.candidates or not (work.source and work.result):
        return work.candidates
    text, result = work.source.main_text, work.result
    one = FileToReview(work.path, work.path, text, verdict=result.verdict, score=result.score)
    return [replace(one, submitted_at=work.submitted_at, is_late=work.is_late)]


def _timestamp(work: Work) -> float:
    return work.submitted_at.timestamp() if work.submitted_at else 0.0
