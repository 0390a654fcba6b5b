"""The base class that lays out a program's files for an ICPC package, in one language."""

import posixpath
from collections.abc import Sequence
from typing import Literal

from judge.errors import UsageError
from judge.formats.icpc.names import is_kept
from judge.line_ends import clean
from judge.model.program import Program, Tool

Role = Literal["validator", "checker", "interactor"]
Folder = dict[str, bytes]
"""The content of each file, by its path."""


class Packer:
    """Packs the programs of one family of languages.

    This base class is for a language that has no launcher (code that adapts a tool to ICPC's
    convention). Its program is exported as it is.
    """

    family = ""

    def solution(self, program: Program) -> Folder:
        """Return the files of a solution: one source, or the content of a folder."""
        return {name: clean(text) for name, text in program.source.files}

    def tool(self, role: Role, tools: Sequence[Tool]) -> Folder:
        """Return the files of an ICPC input validator or output validator.

        `tools` has one tool, or an interactor and its checker.
        """
        program = tools[0].program
        if tools[0].convention == "testlib":
            raise UsageError(
                f"{program.source.name} keeps to testlib's convention, which can be exported only "
                f"in C, C++, Java and Python, not in {program.language.name}."
            )
        return Packer.solution(self, program)

    def data_files(self, program: Program) -> Folder:
        """Return the files that a program reads as it runs."""
        return {}


def beside(program: Program, files: Folder) -> Folder:
    """Return data files by their paths relative to the folder of the program's main file.

    The program opens them by name, so a name that a package cannot have raises UsageError.
    """
    home = posixpath.dirname(program.source.entry) or "."
    placed = {posixpath.relpath(f"/{name}", f"/{home}"): text for name, text in files.items()}
    for name in placed:
        if not all(map(is_kept, name.split("/"))) or name in ("build", "run"):
            raise UsageError(
                f"{program.source.name} uses {name}, a name that an ICPC package cannot have. "
                "Rename it, with only letters a to z, digits, _, . and -."
            )
    return placed
