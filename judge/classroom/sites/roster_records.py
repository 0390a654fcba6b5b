"""The records of a roster, which are defined beside `Site`."""

from judge.classroom.sites.site import Entry as Entry
from judge.classroom.sites.site import Roster as Roster
