"""Read a due time and its time zone, and measure lateness in days on the course's clock."""

import contextlib
import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct

from judge.errors import UsageError

_DAY = timedelta(days=1)
_CLOCK = re.compile(r"\d\d:\d\d(:\d\d)?")


class Deadline(Struct, frozen=True):
    """A due time as it was written, because a saved `datetime` would lose its time zone."""

    text: str
    zone_name: str

    @property
    def moment(self) -> datetime:
        """This is the due time in the course's time zone."""
        zone, moment = read_zone(self.zone_name), datetime.fromisoformat(self.text)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    @property
    def has_seconds(self) -> bool:
        """False if the due time names a whole minute. Then 23:59:30 is in time for 23:59."""
        clock = _CLOCK.search(self.text)
        return bool(clock and clock[1])

    def days_late(self, submitted_at: datetime) -> float:
        """Return the lateness in days. A day on which the clocks change is still one day."""
        due = self.moment
        zone = due.tzinfo
        if submitted_at.tzinfo:
            local = submitted_at.astimezone(zone)
        else:
            local = submitted_at.replace(tzinfo=zone)
        if not self.has_seconds:
            local = local.replace(second=0)
        local = local.replace(microsecond=0)
        elapsed = local.astimezone(UTC) - due.astimezone(UTC)
        on_the_clock = local.replace(tzinfo=None) - due.replace(tzinfo=None)
        # When the clocks go back an hour, a later moment can have an earlier time of day.
        if on_the_clock > timedelta() and elapsed > timedelta():
            return on_the_clock / _DAY
        return max(elapsed, timedelta()) / _DAY


def split_zone(text: str) -> tuple[str, str | None]:
    """Split a text such as '2026-03-04 23:59 Europe/Berlin' into its time and its zone."""
    time, _, last = text.strip().rpartition(" ")
    if ":" in time and re.fullmatch(r"[A-Za-z][\w/+:-]{2,}", last):
        return time, last
    return text.strip(), None


def has_offset(text: str) -> bool:
    return bool(re.search(r":\d\d ?(Z|[-+][\d:]+)$", text))


def read_deadline(text: str, zone_name: str) -> Deadline:
    read_zone(zone_name)  # a wrong zone is reported before a wrong time
    deadline = Deadline(text, zone_name)
    with contextlib.suppress(ValueError, OverflowError):
        # A date alone could mean the start of that day or its end.
        if _CLOCK.search(text) and deadline.moment:
            return deadline
    raise UsageError(
        f"the due time '{text}' is not a date and time. Write it as '2026-03-04 23:59'."
    )


def read_zone(name: str) -> tzinfo:
    try:
        if offset := re.fullmatch(r"(?:UTC)?([-+]\d\d:\d\d)", name):
            return datetime.fromisoformat(f"2000-01-01T00:00{offset[1]}").tzinfo or UTC
        return UTC if name == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UsageError(
            f"there is no time zone '{name}'. Write one such as Europe/Berlin, or UTC+08:00."
        ) from None


def local_zone_name() -> str:
    import tzlocal

    try:
        return str(tzlocal.get_localzone_name() or "UTC")
    except (KeyError, ValueError):  # a zone that is given by a rule has no name
        offset = datetime.now().astimezone().isoformat()[-6:]
        return f"UTC{offset}"
