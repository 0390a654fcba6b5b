"""The user's cache folder. Entries are named by content, and all of it may be deleted."""

import contextlib
import os
import shutil
import time
from pathlib import Path

_KEPT_DAYS = 30


def cache_folder(kind: str) -> Path:
    """Raises RuntimeError for a user who has no home folder."""
    import platformdirs

    return platformdirs.user_cache_path("judge", appauthor=False) / kind


def recall(kind: str, key: str) -> bytes | None:
    try:
        os.utime(path := cache_folder(kind) / key)
        return path.read_bytes()
    except (OSError, RuntimeError):
        return None


def remember(kind: str, key: str, content: bytes) -> None:
    """Best effort: where there is no room or no home folder, the work is done again next time."""
    with contextlib.suppress(OSError, RuntimeError):
        folder = cache_folder(kind)
        folder.mkdir(0o700, parents=True, exist_ok=True)
        forget_unused(folder)
        write_whole(folder / key, content)


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def forget_unused(folder: Path, kept_days: int = _KEPT_DAYS) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > kept_days * 86400:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
