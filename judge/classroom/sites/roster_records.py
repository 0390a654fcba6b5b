"""A roster, as read."""

from datetime import timedelta
from typing import TYPE_CHECKING

from msgspec import Struct

from judge.classroom.tables import Table

if TYPE_CHECKING:
    from judge.classroom.sites.site import Site


class Entry(Struct, frozen=True, eq=False):
    key: str
    name: str
    ids: tuple[str, ...]
    cells: list[str]
    group: str = ""
    late_by: timedelta = timedelta()
    has_own_due: bool = False
    notes: tuple[str, ...] = ()
    shown_name: str = ""
    """The name as its owner writes it, if the roster has it otherwise."""


class Roster(Struct, frozen=True):
    table: Table
    site: "Site"
    entries: tuple[Entry, ...]

    def is_from(self, site: "Site") -> bool:
        """Whether it is that site's own export."""
        return bool(site.name) and self.site is site
