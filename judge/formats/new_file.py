"""Write a new file whole, or not at all."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError


def require_new(out: Path) -> None:
    if os.path.lexists(out):
        raise UsageError(f"{out} exists already. Delete it, or name another file with --out.")
    if not out.parent.is_dir():
        raise UsageError(f"there is no folder {out.parent}. Make it, or choose another --out.")


@contextlib.contextmanager
def new_file(out: Path) -> Iterator[Path]:
    """A path to write to. Its file becomes `out` if the block ends well."""
    try:
        with tempfile.TemporaryDirectory(prefix=".judge-", dir=out.parent) as beside:
            yield Path(beside, "draft")
            require_new(out)
            os.replace(Path(beside, "draft"), out)
    except OSError as error:
        raise UsageError(f"cannot write {out}: {error.strerror}. Choose another --out.") from None
