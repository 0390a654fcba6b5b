"""List the course sites, and recognise which of them a download or a table is from."""

from collections.abc import Sequence

from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues, Sorting
from judge.classroom.sites.blackboard import Blackboard
from judge.classroom.sites.canvas import Canvas
from judge.classroom.sites.gradescope import Gradescope
from judge.classroom.sites.moodle.site import Moodle
from judge.classroom.sites.site import NO_SITE, RosterFormat, Site
from judge.classroom.tables import Rows, Table

SITES: tuple[Site, ...] = (Gradescope(), Moodle(), Blackboard(), Canvas())
"""Sites are asked in this order, so the one with the least distinct file names comes last."""


def recognise_download(items: Sequence[Item], clues: Clues) -> tuple[Site, Sorting] | None:
    for site in SITES:
        sorting = site.sort(items, clues)
        if sorting and sorting.hand_ins:
            return site, sorting
    return None


def recognise_roster(table: Table) -> tuple[Site, RosterFormat]:
    for site in SITES:
        if found := site.roster_format(table):
            return site, found
    return NO_SITE, RosterFormat()


def is_export_header(cells: list[str], below: Rows) -> bool:
    return any(site.is_roster_header(cells, below) for site in SITES)
