"""`--out` has one writer at a time, who writes each file whole or not at all."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.errors import JudgeError, UsageError


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold `out` for this process alone, until it ends in whatever way."""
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
def explaining_write_errors(out: Path) -> Iterator[None]:
    """For what is written once judging is over."""
    try:
        yield
    except OSError as error:
        raise JudgeError(
            f"cannot write in {out}: {error.strerror}. The results are stored: "
            "fix that, and run the same command."
        ) from None


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    draft = path.with_name(".draft")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
