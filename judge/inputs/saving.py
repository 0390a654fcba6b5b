"""Leave a new case where its user can find it."""

from pathlib import Path

from judge.errors import UsageError


def save_file(path: Path, content: bytes) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UsageError(
            f"cannot write to {path.parent}: {error.strerror}. Choose another --out."
        ) from None
    return path
