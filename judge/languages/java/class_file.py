"""Read from a class file whether it can be started (The JVM Specification, chapter 4)."""

import io
import struct
from typing import Any

from msgspec import Struct

_UTF8, _WIDE = 1, (5, 6)
_CONSTANT_BYTES = (
    (2, (7, 8, 16, 19, 20)),
    (3, (15,)),
    (4, (3, 4, 9, 10, 11, 12, 17, 18)),
    (8, _WIDE),
)
_PUBLIC_STATIC, _PRIVATE = 0x9, 0x2
_MAJOR_VERSION_ABOVE_RELEASE = 44
_WITH_ARGUMENTS = b"([Ljava/lang/String;)V"


class ClassFile(Struct, frozen=True):
    name: str
    source_file: str
    has_main: bool
    has_classic_main: bool
    """`public static void main(String[])`, the only kind before Java 21."""
    release: int
    """The version of Java for which it was compiled."""


def read_class(content: bytes) -> ClassFile:
    file = io.BytesIO(content)

    def take(layout: str) -> tuple[Any, ...]:
        return struct.unpack(f">{layout}", file.read(struct.calcsize(f">{layout}")))

    def attributes() -> dict[bytes, bytes]:
        heads = (take("HI") for _ in range(*take("H")))
        return {pool[name]: file.read(size) for name, size in heads}

    def members() -> list[tuple[int, bytes, bytes]]:
        found = []
        for _ in range(*take("H")):
            flags, name, descriptor = take("HHH")
            attributes()
            found.append((flags, pool[name], pool[descriptor]))
        return found

    sizes = {tag: size for size, tags in _CONSTANT_BYTES for tag in tags}
    (major_version, count), pool = take("6xHH"), [b""]
    while len(pool) < count:
        (tag,) = take("B")
        pool.append(file.read(take("H")[0] if tag == _UTF8 else sizes[tag]))
        pool += [b""] * (tag in _WIDE)  # these take two places
    this, interfaces = take("2xH2xH")
    file.read(2 * interfaces)
    members()
    mains = [(flags, kind) for flags, name, kind in members() if name == b"main"]
    source = attributes().get(b"SourceFile", b"")
    return ClassFile(
        pool[int.from_bytes(pool[this])].decode(errors="replace").replace("/", "."),
        pool[int.from_bytes(source)].decode(errors="replace"),
        any(kind in (_WITH_ARGUMENTS, b"()V") and not flags & _PRIVATE for flags, kind in mains),
        any(
            kind == _WITH_ARGUMENTS and flags & _PUBLIC_STATIC == _PUBLIC_STATIC
            for flags, kind in mains
        ),
        major_version - _MAJOR_VERSION_ABOVE_RELEASE,
    )
