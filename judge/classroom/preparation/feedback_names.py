"""Under which name the course site will deliver feedback to each student, and to nobody else."""

from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.roster_records import Roster
from judge.classroom.sites.site import Site
from judge.classroom.students.ownership import Ownership


def feedback_names_of(
    ownership: Ownership, site: Site, roster: Roster | None
) -> dict[str, tuple[str, ...]]:
    """By student, the names that their file has in the zip. A team's may have several.

    Ask before anyone claims a hand-in: the site would return that to whoever uploaded it.
    """
    has_teams = any(student.team for student in ownership.students.values())
    listed = roster.entries if roster and roster.is_from(site) and not has_teams else ()
    without_hand_in = {entry.key: site.feedback_name_of(entry) for entry in listed}
    of_teams = site.team_feedback_names(_teams(ownership), roster)
    names: dict[str, tuple[str, ...]] = {}
    for key, hand_ins in ownership.hand_ins.items():
        hand_in = next((one for one in hand_ins if one.feedback_name), None)
        if key in ownership.unmatched:
            names[key] = ()
        elif hand_in:
            names[key] = of_teams.get(hand_in, (hand_in.feedback_name,))
        else:
            names[key] = (without_hand_in[key],) if without_hand_in.get(key) else ()
    return names


def _teams(ownership: Ownership) -> dict[HandIn, list[str]]:
    """Every hand-in, with the keys of those who have it as a team."""
    teams: dict[HandIn, list[str]] = {}
    for key, hand_ins in ownership.hand_ins.items():
        for hand_in in hand_ins:
            members = teams.setdefault(hand_in, [])
            if ownership.students[key].team:
                members.append(key)
    return teams
