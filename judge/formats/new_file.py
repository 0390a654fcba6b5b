"""Write the file of an export completely or not at all, and never over an existing file."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError


def require_new(out: Path) -> None:
    """Raise UsageError if `out` exists already, or if its folder does not."""
    if os.path.lexists(out):
        raise UsageError(f"{out} exists already. Delete it, or name another file with --out.")
    if not out.parent.is_dir():
        raise UsageError(f"there is no folder {out.parent}. Make it, or choose another --out.")


@contextlib.contextmanager
def new_file(out: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `out` if the block succeeds."""
    try:
        with tempfile.TemporaryDirectory(prefix=".judge-", dir=out.parent) as beside:
            yield Path(beside, "draft")
            require_new(out)
            os.replace(Path(beside, "draft"), out)
    except OSError as error:
        raise UsageError(f"cannot write {out}: {error.strerror}. Choose another --out.") from None
