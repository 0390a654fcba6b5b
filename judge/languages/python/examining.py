"""The second runs of a Python program, apart from those under another interpreter."""

import ast
import posixpath
from collections.abc import Callable, Collection, Iterator
from functools import partial

from judge.languages import opened_files
from judge.languages.examination import Examination, Failure, Variant
from judge.languages.pasted import edited
from judge.languages.python.lacks import NOTEBOOK_NAMES, FailedProgram, called_name
from judge.languages.python.outline import parse
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import CompileError

_NOTEBOOK_PACKAGES = ("google.colab", "IPython")
_OPENERS = frozenset({"open", "read_text", "read_bytes", "FileIO", "loadtxt", "read_csv"})
_PLAIN_NUMBERS = "__import__('numpy').set_printoptions(legacy='1.25')"
_MAX_NAME_LENGTH = 100

StatementEdit = Callable[[ast.stmt], str | None]
"""It gives the text to put in a statement's place, or None to keep it."""


def examine(failure: Failure) -> Examination:
    failed, program = FailedProgram(failure), failure.program
    lacks = list(failed.lacks())
    if isinstance(failure.built, CompileError):
        variants = edited(program, Obstacle.WRAPPED_CODE, _without_magic_lines)
        return Examination(tuple(lacks), tuple(variants))
    missed = [lack.name for lack in lacks if lack.obstacle is Obstacle.NAMED_FILE]
    names = opened_files.distinct((*missed, *_opened_files(failed)))
    lacks += opened_files.lacks_among(names, program.source)
    return Examination(tuple(dict.fromkeys(lacks)), tuple(_variants(failure, failed, lacks)), names)


def _variants(failure: Failure, failed: FailedProgram, lacks: list[Lack]) -> Iterator[Variant]:
    def with_statements(obstacle: Obstacle, edit: StatementEdit) -> Iterator[Variant]:
        return edited(failure.program, obstacle, partial(_with_statements_edited, edit))

    exceptions = {case.uncaught.exception for case in failure.cases if case.uncaught}
    if lacks and exceptions & {"ModuleNotFoundError", "ImportError", "NameError"}:
        names = _notebook_names(failed.nodes)
        yield from with_statements(Obstacle.WRAPPED_CODE, partial(_unless_for_notebook, names))
    if lacks and exceptions & {"ModuleNotFoundError", "ImportError"}:
        yield from with_statements(Obstacle.UNUSED_IMPORTS, partial(_only_used, _used(failed)))
    if "numpy" in failed.imported and any(not case.cause for case in failure.cases):
        # From version 2 on, a list of numpy's numbers is printed as [np.int64(3)].
        for variant in with_statements(Obstacle.PACKAGE_VERSION, _with_plain_numbers):
            yield Variant(variant.obstacle, variant.program, "numpy 1's way of printing numbers")


def _opened_files(failed: FailedProgram) -> list[str]:
    """The names that it opens. Where one is computed, all its strings that look like a name."""
    calls = [node for node in failed.nodes if isinstance(node, ast.Call) and _opens_file(node)]
    stated = [getattr(call.args[0], "value", None) if call.args else None for call in calls]
    names = [name for name in stated if isinstance(name, str)]
    if len(names) < len(calls):
        texts = (node.value for node in failed.nodes if isinstance(node, ast.Constant))
        names += (text for text in texts if isinstance(text, str) and _looks_like_file_name(text))
    return opened_files.names_from(names)


def _opens_file(call: ast.Call) -> bool:
    if called_name(call) not in _OPENERS:
        return False
    is_descriptor = call.args and isinstance(getattr(call.args[0], "value", None), int)
    return not is_descriptor


def _looks_like_file_name(text: str) -> bool:
    stem, extension = posixpath.splitext(text)
    is_short_line = len(text) <= _MAX_NAME_LENGTH and text.isprintable()
    is_format = "%" in stem or "{" in stem
    is_data = extension[1:2].isalpha() and extension[1:].isalnum() and extension != ".py"
    return is_short_line and is_data and not is_format


def _without_magic_lines(text: str) -> str:
    """A notebook hands lines that start with ! or % to a shell or to itself."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        code = line.lstrip()
        if code[:1] in ("!", "%") and code.lstrip("!%")[:1].isalpha():
            lines[number] = line.removesuffix(code) + "pass"
    return "\n".join(lines)


def _with_statements_edited(edit: StatementEdit, text: str) -> str:
    """Only simple statements are offered, and every other line keeps its number."""
    content = text.encode(errors="surrogateescape")
    if not (tree := parse(content)):
        return text
    lines = content.splitlines(keepends=True)
    simple = (n for n in ast.walk(tree) if isinstance(n, ast.stmt) and not hasattr(n, "body"))
    for statement in sorted(simple, key=lambda n: (n.lineno, n.col_offset), reverse=True):
        if (new := edit(statement)) is None:
            continue
        first, last = statement.lineno - 1, (statement.end_lineno or statement.lineno) - 1
        before, after = (
            lines[first][: statement.col_offset],
            lines[last][statement.end_col_offset :],
        )
        lines[first : last + 1] = [before + new.encode() + after] + [b"\n"] * (last - first)
    return b"".join(lines).decode(errors="surrogateescape")


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _is_notebook_import(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").startswith(_NOTEBOOK_PACKAGES)
    return isinstance(node, ast.Import) and node.names[0].name.startswith(_NOTEBOOK_PACKAGES)


def _notebook_names(nodes: list[ast.AST]) -> set[str]:
    """`display` is not among them: what it shows may be the program's answer."""
    imports = (node for node in nodes if _is_notebook_import(node))
    aliases = (part for node in imports for part in ast.walk(node) if isinstance(part, ast.alias))
    return {*NOTEBOOK_NAMES, *map(_bound_by, aliases)} - {"display"}


def _unless_for_notebook(names: Collection[str], statement: ast.stmt) -> str | None:
    mentioned = (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
    if _is_notebook_import(statement) or any(name in names for name in mentioned):
        return "pass"
    return None


def _used(failed: FailedProgram) -> set[str]:
    """The names whose imports must stay. One module may take a name from another."""
    names = {"*", *failed.own_modules}
    for node in failed.nodes:
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.ImportFrom) and (node.level or node.module in failed.own_modules):
            names.update(alias.name for alias in node.names)
        elif (
            isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in failed.own_modules
        ):
            names.add(node.attr)
    return names


def _only_used(used: Collection[str], statement: ast.stmt) -> str | None:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return None
    kept = [alias for alias in statement.names if _bound_by(alias) in used]
    if kept == statement.names or getattr(statement, "module", None) == "__future__":
        return None
    statement.names = kept
    return ast.unparse(statement) if kept else "pass"


def _with_plain_numbers(statement: ast.stmt) -> str | None:
    if isinstance(statement, ast.Import):
        imports_numpy = any(alias.name == "numpy" for alias in statement.names)
    else:
        imports_numpy = isinstance(statement, ast.ImportFrom) and statement.module == "numpy"
    return f"{ast.unparse(statement)}; {_PLAIN_NUMBERS}" if imports_numpy else None
