"""Each statement in LaTeX for Kattis, and the first as a page for DOMjudge."""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.authoring.icpc_export.draft import Draft
from judge.authoring.icpc_export.latex import LatexWriter, doubts_about, escaped
from judge.authoring.statement import Statement, find_statement, read_statement, statement_files
from judge.authoring.statement.document import source_of
from judge.authoring.statement.from_markdown import read_markdown
from judge.authoring.statement.page import statement_page
from judge.authoring.statement.tree import HEADINGS, Node, TreeBuilder
from judge.errors import UsageError
from judge.formats.cases import read_whole
from judge.hashing import digest
from judge.model.problem import Problem

_HOME = "problem_statement"
_PICTURE_ENDINGS = {"image/png": ".png", "image/jpeg": ".jpg"}
_SAMPLE_LABELS = ("input", "output", "interaction")
_MARKERS = {"{{nextsample}}": "\\nextsample", "{{remainingsamples}}": "\\remainingsamples"}


def add_statements(problem: Problem, draft: Draft) -> None:
    first, pictures = find_statement(problem, None), dict[str, bytes]()
    written: dict[str, str] = {}
    for path in statement_files(problem):
        statement = read_statement(problem, path)
        for flaw in statement.flaws:
            if flaw.is_fault:
                raise UsageError(f"{statement.describe(flaw).rstrip('.')}. Mend that first.")
            draft.note(statement.describe(flaw))
        language = _language(path)
        if not language or language in written:
            draft.note(f"{path.name} is left out: it needs a language of its own, such as pt-BR")
            continue
        written[language] = _latex(statement, path, dict(_pictures(statement, pictures, draft)))
        for said in doubts_about(written[language]):
            draft.note(f"{path.name}: {said}")
    if not written:
        draft.note("there is no statement.md, so the package's has only the title and samples")
        written["en"] = _titled(problem.title, "")
    for language, text in written.items():
        draft.add(f"{_HOME}/problem.{language}.tex", text.encode(errors="replace"))
    draft.add_all(_HOME, pictures)
    page = statement_page(read_statement(problem, first))
    draft.add(f"{_HOME}/problem.html", page.encode(errors="replace"))


def _language(path: Path) -> str | None:
    code = path.stem.partition(".")[2] if path.stem.lower() != "statement" else "en"
    if not (found := re.fullmatch("([a-z]{2})|([a-z]{2})[-_]([a-z]{2})", code.lower())):
        return None
    return found[1] or f"{found[2]}-{found[3].upper()}"


def _pictures(
    statement: Statement, files: dict[str, bytes], draft: Draft
) -> Iterator[tuple[str, str]]:
    """(src, file name), for those that it adds to `files`."""
    for source, picture in statement.pictures.items():
        if ending := _PICTURE_ENDINGS.get(picture.media_type):
            name = f"picture-{digest([picture.content])[:8]}{ending}"
            files[name] = picture.content
            yield source, name
        else:
            draft.note(
                f"the statement for Kattis lacks {picture.name or 'a picture'}: its LaTeX takes "
                "only PNG and JPEG. Save it as one of those"
            )


def _latex(statement: Statement, path: Path, pictures: dict[str, str]) -> str:
    """From a tree of its own, which still has the formulas' TeX and no samples added."""
    problem, tree = statement.problem, TreeBuilder(path)
    read_markdown(source_of(path, problem), tree)
    parts = [part for part in tree.root.children if isinstance(part, Node) or part.strip()]
    title = problem.title
    if parts and isinstance(parts[0], Node) and parts[0].tag == "h1":
        title, parts = parts[0].text, parts[1:]
    writer = LatexWriter(pictures)
    body = "".join(
        f"\n\n{_MARKERS[part.text.strip()]}\n\n"
        if isinstance(part, Node) and part.text.strip() in _MARKERS
        else writer.write(part)
        for part in _without_samples(parts, problem)
    )
    return _titled(title, body)


def _without_samples(parts: list[Node | str], problem: Problem) -> list[Node | str]:
    """Kattis adds them itself. A heading that had nothing else under it goes too."""
    cases = [case for group in problem.groups if group.is_sample for case in group.cases]
    texts = {tuple(read_whole(f).split()) for case in cases for f in (case.input, case.answer)}
    kept: list[Node | str] = []
    next_level = 0  # of the heading that follows; 7 where text does
    for part in reversed(parts):
        node = part if isinstance(part, Node) else Node("p")
        if node.tag == "pre" and (
            node.attributes.get("label") in _SAMPLE_LABELS
            or tuple(node.text.encode(errors="replace").split()) in texts
        ):
            continue
        level = HEADINGS.index(node.tag) + 1 if node.tag in HEADINGS else 7
        if level == 7 or next_level > level:
            kept.append(part)
            next_level = level
    return kept[::-1]


def _titled(title: str, body: str) -> str:
    title = " ".join(title.split())
    pieces = re.split(r"(?s)(\\begin\{verbatim\}.*?\\end\{verbatim\})", body)
    pieces[::2] = (re.sub(r"\n\s*\n", "\n\n", piece) for piece in pieces[::2])
    head = f"%% plainproblemname: {title}\n\\problemname{{{escaped(title)}}}\n"
    return f"{head}\n{''.join(pieces).strip()}\n"
