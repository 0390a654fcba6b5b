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
    """True if the class has `public static void main(String[])`, the only kind before Java 21."""
    release: int
    """The version of Java for which the class was compiled."""


class _Member(Struct, frozen=True):
    """A field or a method."""

    flags: int
    name: bytes
    descriptor: bytes

    @property
    def is_main(self) -> bool:
        has_parameters_of_main = self.descriptor in (_WITH_ARGUMENTS, b"()V")
        return self.name == b"main" and has_parameters_of_main and not self.flags & _PRIVATE

    @property
    def is_classic_main(self) -> bool:
        is_public_static = self.flags & _PUBLIC_STATIC == _PUBLIC_STATIC
        return self.name == b"main" and self.descriptor == _WITH_ARGUMENTS and is_public_static


def read_class(content: bytes) -> ClassFile:
    reader = _ClassReader(content)
    (major_version,) = reader.take("6xH")
    reader.read_constants()
    this_class, interface_count = reader.take("2xH2xH")
    reader.take(f"{2 * interface_count}x")
    reader.members()  # the fields
    methods = reader.members()
    source_file = reader.attributes().get(b"SourceFile", b"")
    return ClassFile(
        name=reader.text_at(reader.constants[this_class]).replace("/", "."),
        source_file=reader.text_at(source_file),
        has_main=any(method.is_main for method in methods),
        has_classic_main=any(method.is_classic_main for method in methods),
        release=major_version - _MAJOR_VERSION_ABOVE_RELEASE,
    )


class _ClassReader:
    """Reads the parts of a class file, which must be asked for in their order."""

    def __init__(self, content: bytes) -> None:
        self._file = io.BytesIO(content)
        self.constants = [b""]  # they are numbered from 1

    def take(self, layout: str) -> tuple[Any, ...]:
        """Read the next numbers, whose layout is a format of the module `struct`."""
        return struct.unpack(f">{layout}", self._file.read(struct.calcsize(f">{layout}")))

    def read_constants(self) -> None:
        sizes = {tag: size for size, tags in _CONSTANT_BYTES for tag in tags}
        (count,) = self.take("H")
        while len(self.constants) < count:
            (tag,) = self.take("B")
            size = self.take("H")[0] if tag == _UTF8 else sizes[tag]
            self.constants.append(self._file.read(size))
            if tag in _WIDE:  # these take two places
                self.constants.append(b"")

    def text_at(self, index: bytes) -> str:
        return self.constants[int.from_bytes(index)].decode(errors="replace")

    def attributes(self) -> dict[bytes, bytes]:
        (count,) = self.take("H")
        found = {}
        for _ in range(count):
            name, size = self.take("HI")
            found[self.constants[name]] = self._file.read(size)
        return found

    def members(self) -> list[_Member]:
        (count,) = self.take("H")
        found = []
        for _ in range(count):
            flags, name, descriptor = self.take("HHH")
            self.attributes()
            found.append(_Member(flags, self.constants[name], self.constants[descriptor]))
        return found
