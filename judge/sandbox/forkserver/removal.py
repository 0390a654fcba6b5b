"""Remove a folder that a hostile program may have filled."""

from __future__ import annotations

import os


def remove_tree(root: str) -> None:
    """Delete `root`, following no link, however deep it is and whatever its permissions.

    `shutil.rmtree` recurses and keeps a descriptor open for each level. Here subfolders are
    moved up to the root instead, so no path is ever more than two names long.
    """
    try:
        _allow_access(root)
        pending = [root]
        while pending:
            folder = pending.pop()
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    _allow_access(entry.path)
                    pending.append(os.path.join(root, os.urandom(12).hex()))
                    os.rename(entry.path, pending[-1])
                else:
                    os.unlink(entry.path)
            if folder != root:
                os.rmdir(folder)
        os.rmdir(root)
    except FileNotFoundError:
        pass  # the server and the judge both tidy up; the other one got here first


def _allow_access(folder: str) -> None:
    try:
        os.chmod(folder, 0o700)
    except PermissionError:  # a confined server may not chmod; the judge removes what is left
        return
