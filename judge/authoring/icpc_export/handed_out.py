"""Add to an ICPC package the files that a problem hands out for students' programs to use."""

import posixpath

from judge.authoring.icpc_export.draft import PackageDraft
from judge.engine.session import Session
from judge.errors import UsageError
from judge.formats.icpc.names import is_kept

_LANGUAGES = ("c", "cpp", "java", "python3")
"""Each of these gets a folder in `include/`, as the legacy format has no `include/default/`."""


def add_handed_out(session: Session, draft: PackageDraft) -> None:
    """Put every file in `attachments/`, and the data files in `include/` too.

    Sources stay out of `include/`, where a starter file would replace the student's own.
    """
    given = session.handed_out
    if not given:
        return
    for name, path in given.paths.items():
        if not all(map(is_kept, name.split("/"))):
            raise UsageError(
                f"{path} is handed out, but has a name that an ICPC package cannot have. "
                "Rename it, with only letters a to z, digits, _, . and -."
            )
    attachments = {posixpath.basename(name): path for name, path in given.paths.items()}
    if len(attachments) < len(given.paths):
        draft.note("attachments/ has no folders, so it holds one handed-out file of each name")
    for name, path in attachments.items():
        draft.add(f"attachments/{name}", path.read_bytes())
    for language in _LANGUAGES:
        draft.add_all(f"include/{language}", given.data)
    if data := [name for name in given.paths if name in given.data]:
        draft.note(
            f"Kattis lays {', '.join(data)} beside each submission, from include/, and may then "
            "take only C, C++, Java and Python. DOMjudge does not read that folder, so there a "
            "program that opens a handed-out file fails"
        )
    if sources := [name for name in given.paths if name in given.sources]:
        draft.note(f"a student whose program uses {', '.join(sources)} must hand that in with it")
