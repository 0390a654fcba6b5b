"""Find a problem's statements, and read them for a page, a terminal or a check."""

from pathlib import Path

from judge.authoring.statement.document import ProblemStatement, read_statement
from judge.errors import UsageError
from judge.formats.registry import format_of
from judge.model.problem import Problem

__all__ = [
    "ProblemStatement",
    "find_statement",
    "linked_files",
    "picture_files",
    "read_statement",
    "statement_files",
]


def statement_files(problem: Problem) -> list[Path]:
    """Return the problem's statement files, one for each language."""
    known = format_of(problem)
    if (own := known.statements_with_samples(problem)) is not None:
        return own
    if not (first := known.find_statement(problem, None)):
        return []
    others = first.parent.glob(f"{first.name.partition('.')[0]}.*")
    return sorted({first, *(path for path in others if path.suffix in (".md", ".tex"))})


def find_statement(problem: Problem, language: str | None) -> Path | None:
    """Return the statement in a language, or raise UsageError if there is none in it.

    Without a language, return the format's default, or else the English one, or else the first.
    """
    paths = statement_files(problem)
    if not language:
        default = format_of(problem).find_statement(problem, None)
        return default or _in_language(paths, "en") or next(iter(paths), None)
    if found := _in_language(paths, language):
        return found
    known = ", ".join(path.name for path in paths) or "none"
    raise UsageError(f"{problem.folder} has no statement in '{language}'. It has: {known}.")


def _in_language(paths: list[Path], language: str) -> Path | None:
    """Return the file in exactly this language, or else one that differs only in its region."""
    wanted = _code(language)
    codes = {path: _code(path.stem.partition(".")[2] or "en") for path in paths}
    exact = (path for path in paths if codes[path] == wanted)
    regional = (path for path in paths if codes[path].split("-")[0] == wanted.split("-")[0])
    return next(exact, None) or next(regional, None)


def _code(language: str) -> str:
    return language.lower().replace("_", "-")


def picture_files(statement: ProblemStatement) -> dict[str, Path]:
    """Return each picture's file, by the relative path at which the statement expects it."""
    return {found.name: found.path for found in statement.pictures.values() if found.path}


def linked_files(statement: ProblemStatement) -> dict[str, Path]:
    """Return each linked file, by the relative path at which the statement expects it."""
    return {found.name: found.path for found in statement.linked_files.values()}
