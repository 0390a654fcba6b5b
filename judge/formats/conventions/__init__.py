"""The list of conventions, which are the ways of calling a problem's own programs.

Those programs are its checker, interactor, validators and generators.
"""

from judge.formats.conventions.convention import Convention
from judge.formats.conventions.icpc import IcpcConvention
from judge.formats.conventions.own import OwnConvention
from judge.formats.conventions.testlib import TestlibConvention
from judge.model.program import Program, Tool

CONVENTIONS: tuple[Convention, ...] = (
    TestlibConvention(),
    OwnConvention(),
    IcpcConvention(),  # last, because it accepts any program
)


def as_tool(program: Program, format_name: str, stated: str | None = None) -> Tool:
    """Pair a program with its convention: the `stated` one, or else the first that claims it."""
    found = next(known for known in CONVENTIONS if known.claims(program.source, format_name))
    return Tool(program, stated or found.name)


def convention_of(tool: Tool) -> Convention:
    return next(known for known in CONVENTIONS if known.name == tool.convention)
