"""Which files of a C or C++ program hold its code, and how to read or edit all of them."""

from judge.decoding import as_utf8
from judge.languages.sources import HEADERS
from judge.languages.variants import EditsOf, with_edits
from judge.model.program import Program
from judge.syntax.c.survey import Survey, survey_of


def grammar_of(program: Program) -> str:
    return "c" if program.language.name == "c" else "cpp"


def survey_program(program: Program) -> Survey:
    files = dict(program.source.files)
    return survey_of(grammar_of(program), (as_utf8(files[name]) for name in _code_files(program)))


def with_code_edited(program: Program, edits_of: EditsOf) -> Program:
    """Return the program with these edits made in its sources and its headers."""
    return with_edits(program, grammar_of(program), _code_files(program), edits_of)


def _code_files(program: Program) -> list[str]:
    source = program.source
    headers = (name for name, _ in source.files if name.lower().endswith(HEADERS))
    return list(dict.fromkeys((*source.units_ending(*program.language.extensions), *headers)))
