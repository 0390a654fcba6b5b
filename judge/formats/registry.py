"""The list of problem formats. A folder gets the first format that detects it."""

from judge.formats.format import Format
from judge.formats.icpc import IcpcFormat
from judge.formats.own import OwnFormat
from judge.model.problem import Problem

FORMATS: tuple[Format, ...] = (
    IcpcFormat(),
    OwnFormat(),  # last, because it accepts any folder
)


def format_of(problem: Problem) -> Format:
    return next(known for known in FORMATS if known.name == problem.format)
