"""Whose fault a failure is: the program's, our settings', or the machine's."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct


class Blame(StrEnum):
    PROGRAM = "program"
    SETTINGS = "settings"
    """Something that judge chose, or that this machine lacks, may have made the program fail."""
    MACHINE = "machine"
    """The judge could give no verdict."""


class Obstacle(StrEnum):
    """A way in which our settings can fail a program. The values are the keys under `leniency`."""

    MISSING_PACKAGE = "missing-package"
    MISSING_HEADER = "missing-header"
    MISSING_NAME = "missing-name"
    """A function or the like that another system, or another version of a library, defines."""
    NEWER_VERSION = "newer-version"
    """Syntax, or a part of the standard library, from a later version of the language."""
    SYSTEM_CALL = "system-call"
    NAMED_FILE = "named-file"

    EXIT_STATUS = "exit-status"
    WAIT_FOR_ENTER = "wait-for-enter"

    OPTIMISATION = "optimisation"
    STANDARD = "standard"
    INTERPRETER = "interpreter"
    PACKAGE_VERSION = "package-version"
    UNUSED_IMPORTS = "unused-imports"
    LOOK_ALIKE_SPACES = "look-alike-spaces"
    WRAPPED_CODE = "wrapped-code"


Leniency = Literal["ask", "accept", "refuse"]
"""The teacher's rule for a program that fails only because of an obstacle."""


class Lack(Struct, frozen=True):
    """Something that a program needs and this machine lacks, but its author's machine may have."""

    obstacle: Obstacle
    name: str = ""
    """The escaped name. A program could copy a secret input into it, so no student sees it."""
