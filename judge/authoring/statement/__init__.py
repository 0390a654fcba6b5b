"""A problem's statements: as a page, as text for a terminal, and what is wrong with them."""

from pathlib import Path

from judge.authoring.statement.document import Statement, read_statement
from judge.errors import UsageError
from judge.formats.registry import format_of
from judge.model.problem import Problem

__all__ = [
    "Statement",
    "find_statement",
    "linked_files",
    "picture_files",
    "read_statement",
    "statement_files",
]


def statement_files(problem: Problem) -> list[Path]:
    """One for each language."""
    known = format_of(problem)
    if (own := known.statements_with_samples(problem)) is not None:
        return own
    if not (first := known.find_statement(problem, None)):
        return []
    others = first.parent.glob(f"{first.name.partition('.')[0]}.*")
    return sorted({first, *(path for path in others if path.suffix in (".md", ".tex"))})


def find_statement(problem: Problem, language: str | None) -> Path | None:
    """For no language: the format's default, or else the first that there is."""
    paths = statement_files(problem)
    wanted = _code(language or "en")
    codes = {path: _code(path.stem.partition(".")[2] or "en") for path in paths}
    exact = (path for path in paths if codes[path] == wanted)
    regional = (path for path in paths if codes[path].split("-")[0] == wanted.split("-")[0])
    default = None if language else format_of(problem).find_statement(problem, None)
    if found := default or next(exact, None) or next(regional, None):
        return found
    if language:
        known = ", ".join(path.name for path in paths) or "none"
        raise UsageError(f"{problem.folder} has no statement in '{language}'. It has: {known}.")
    return paths[0] if paths else None


def _code(language: str) -> str:
    return language.lower().replace("_", "-")


def picture_files(statement: Statement) -> dict[str, Path]:
    """Each picture's file, by the name from the problem's folder that a copy must have."""
    return {found.name: found.path for found in statement.pictures.values() if found.path}


def linked_files(statement: Statement) -> dict[str, Path]:
    """As `picture_files`, for the files that it links to."""
    return {found.name: found.path for found in statement.linked_files.values()}
