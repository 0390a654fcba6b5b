"""Read the jars that `junit` in `judge.yaml` names: JUnit's console launcher, and any others."""

import functools
import io
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from judge.errors import UsageError
from judge.hashing import files_digest
from judge.model.program import JUnit

_LAUNCHER_CLASS = "org/junit/platform/launcher/core/LauncherFactory.class"
_MANIFEST = "META-INF/MANIFEST.MF"
_ADVICE = (
    "Write `junit: /usr/share/java/junit-platform-console-standalone.jar` in judge.yaml (Debian, "
    "Ubuntu: apt install junit5). Or download junit-platform-console-standalone from Maven "
    "Central, and write the path of that jar."
)


def read_jars(paths: Sequence[Path]) -> JUnit:
    """Return the jars, with those that their manifests point to, in the class path's order.

    A jar that adds no class is left out. The result needs no other file, so it works anywhere.
    """
    if not paths:
        raise UsageError(f"tests in Java need JUnit's console launcher. {_ADVICE}")
    return _read_jars(tuple(paths), tuple(map(_stamp, paths)))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


@functools.lru_cache(maxsize=1)
def _read_jars(paths: tuple[Path, ...], _stamps: object) -> JUnit:
    """Read the jars once for a whole class, and again if their `_stamps` have changed."""
    jars: list[tuple[str, bytes]] = []
    classes: set[str] = set()
    visited: set[Path] = set()
    pending = list(reversed(paths))
    while pending:
        path = pending.pop()
        if path.resolve() in visited:
            continue
        visited.add(path.resolve())
        content, names, manifest = _read_jar(path)
        if new := {name for name in names if _is_class(name)} - classes:
            classes |= new
            jars.append((f"{len(jars)}.jar", content))
        pending += reversed(list(_pointed_to(manifest, path)))
    if _LAUNCHER_CLASS not in classes:
        names_given = ", ".join(map(str, paths))
        raise UsageError(f"judge.yaml: junit: {names_given} is not JUnit's launcher. {_ADVICE}")
    return JUnit(tuple(jars), files_digest(jars), may_leave_out=False)


def _read_jar(path: Path) -> tuple[bytes, list[str], bytes]:
    """Return the jar's content, the names of its members, and its manifest."""
    try:
        content = path.read_bytes()
        with zipfile.ZipFile(io.BytesIO(content)) as jar:
            names = jar.namelist()
            return content, names, jar.read(_MANIFEST) if _MANIFEST in names else b""
    except OSError as error:
        cause = f"cannot read {path}: {error.strerror}"
    except zipfile.BadZipFile:
        cause = f"{path} is not a jar"
    raise UsageError(f"judge.yaml: junit: {cause}. {_ADVICE}")


def _is_class(name: str) -> bool:
    return name.endswith(".class") and not name.endswith("module-info.class")


def _pointed_to(manifest: bytes, jar: Path) -> Iterator[Path]:
    """Yield the jars of a manifest's `Class-Path`. Like Java, skip those that do not exist."""
    text = b"\n".join(manifest.splitlines()).replace(b"\n ", b"").decode(errors="replace")
    for line in text.splitlines():
        key, _, urls = line.partition(": ")
        if key.lower() == "class-path":
            paths = (jar.resolve().parent / url2pathname(urlsplit(u).path) for u in urls.split())
            yield from filter(Path.is_file, paths)
