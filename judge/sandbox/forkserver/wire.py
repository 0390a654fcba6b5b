"""The messages between the judge and a fork server.

Each message is a four-byte length, followed by a marshalled value.
"""

from __future__ import annotations

import marshal
import os
import sys

FORKED, ENDED, FAILED = range(3)
"""A server's reports: (FORKED, pid), (ENDED, status, cpu, peak, clock, frozen), (FAILED, why)."""

NEEDS_PLAIN_SERVER = 113
"""A child exits with this code if preloaded modules could change its result.

The run is then repeated without them. If a program exits with this code itself, the only harm is
that it runs twice.
"""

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
        """The message that tells a child what to run.

        The program's descriptors come with it, from 0 on, and then any Landlock ruleset.
        """

        argv: list[str]
        is_script: bool
        """True if this interpreter runs `argv[0]` itself, and False if it execs the command."""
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
    """Return the next message. Raise EOFError if the other side is gone.

    `header` holds those of the message's first bytes that were already read.
    """
    size = int.from_bytes(_read(descriptor, HEADER_BYTES, header), "little")
    return marshal.loads(_read(descriptor, size, b""))


def _read(descriptor: int, size: int, data: bytes) -> bytes:
    while len(data) < size:
        more = os.read(descriptor, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data
