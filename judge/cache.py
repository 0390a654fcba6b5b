"""The user's cache folder. Entries are named by content, and all of it may be deleted."""

import contextlib
import os
import shutil
import time
from pathlib import Path

_KEPT_SECONDS = 30 * 86400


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
        draft = folder / f"{key}.{os.urandom(4).hex()}"
        draft.write_bytes(content)
        draft.replace(folder / key)


def forget_unused(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
