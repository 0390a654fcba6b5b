"""Lock the `--out` folder, and write its files whole or not at all.

One lock admits one grading run at a time. Another admits one writer at a time.
"""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.errors import JudgeError, UsageError


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Take the lock for grading into `out`. It is released even if this process is killed."""
    import filelock

    # Where a file system has no flock, the lock file itself is the lock and names its process.
    lock = filelock.FileLock(out / ".lock")
    try:
        out.mkdir(parents=True, exist_ok=True)
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        raise UsageError(f"another judge is grading into {out}. Wait for it to end.") from None
    except OSError as error:
        raise UsageError(
            f"cannot write to {out}: {error.strerror}. Choose another --out."
        ) from None
    with held:
        yield


@contextlib.contextmanager
def writing(out: Path) -> Iterator[None]:
    """Hold the lock for writing, which the review page and a regrade take in turn."""
    import filelock

    # As a singleton, the lock may be taken again by the thread that holds it.
    lock = filelock.FileLock(out.resolve() / ".writing.lock", is_singleton=True)
    with explaining_write_errors(out), lock:
        yield


@contextlib.contextmanager
def explaining_write_errors(out: Path) -> Iterator[None]:
    """Turn an `OSError` into a message. Use it only after the results of judging are stored."""
    try:
        yield
    except OSError as error:
        raise JudgeError(
            f"cannot write in {out}: {error.strerror}. The results are stored: "
            "fix that, and run the same command."
        ) from None


def backup_of(path: Path) -> Path:
    """Return the path of the last good copy of a file in `out`."""
    return path.parent / "backup" / path.name


def back_up(path: Path, backup: Path | None = None) -> None:
    """Copy the file to its backup. The caller must hold the `writing` lock."""
    backup = backup or backup_of(path)
    backup.parent.mkdir(exist_ok=True)
    write_whole(backup, path.read_bytes())


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    draft = path.with_name(".draft")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_version(path: Path) -> tuple[int, ...]:
    """Return a value that changes when the file is written, replaced or removed."""
    try:
        facts = path.stat()
    except FileNotFoundError:
        return ()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
