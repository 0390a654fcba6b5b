"""Messages between the judge and a fork server: a four-byte length, then a marshalled value."""

from __future__ import annotations

import marshal
import os
import sys

FORKED, ENDED, FAILED = range(3)
"""A server's reports: (FORKED, pid), (ENDED, status, cpu, peak, clock, frozen), (FAILED, why)."""

NEEDS_PLAIN_SERVER = 113
"""A child's exit code. A program that uses it itself is only run twice."""

PEAK_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024
HEADER_BYTES = 4
_VERSION = 4  # the newest marshal format that every supported interpreter reads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Setup(TypedDict):
        """The first message to a server."""

        pause_seconds: float
        preloads: tuple[str, ...]
        is_linux: bool
        drops_privileges: bool
        seccomp_filter: bytes

    class Launch(TypedDict):
        """To a child. With it come its descriptors from 0 on, and last any Landlock ruleset."""

        argv: list[str]
        is_script: bool
        """Whether this interpreter runs `argv[0]` itself. If not, it execs it."""
        bytecode_path: str | None
        workdir: str
        rlimits: list[tuple[int, int]]
        memory_mb: float
        seccomp_filter: bytes
        has_ruleset: bool


def pack(message: Any) -> bytes:
    body = marshal.dumps(message, _VERSION)
    return len(body).to_bytes(HEADER_BYTES, "little") + body


def receive(descriptor: int, header: bytes = b"") -> Any:
    """The next message, of which `header` has been read. EOFError if the other side is gone."""
    size = int.from_bytes(_read(descriptor, HEADER_BYTES, header), "little")
    return marshal.loads(_read(descriptor, size, b""))


def _read(descriptor: int, size: int, data: bytes) -> bytes:
    while len(data) < size:
        more = os.read(descriptor, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data
