"""A hand-in's readings where a driver is the program, and a solution only defines things."""

import ast
from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from judge.discovery.candidate import Candidate
from judge.discovery.programs import Discovery
from judge.languages.python.definitions import Definition, bound_name, definitions, written_names
from judge.languages.python.guest.start import MODULE
from judge.languages.python.outline import INPUT, parse
from judge.languages.toolchains import Toolchains
from judge.model.program import Driver, Harness

_ENDINGS = frozenset({"exit", "quit", "_exit", "SystemExit"})


def driven_candidates(
    readings: Iterable[Candidate], harness: Harness, starters: Collection[bytes]
) -> Iterator[Candidate]:
    """Of those in Python. `starters` are the files that the students were given."""
    driver = harness.driver
    assert driver
    given = {tuple(text.split()) for text in starters}
    for reading in readings:
        words, tree = tuple(reading.source.main_text.split()), parse(reading.source.main_text)
        if words == tuple(driver.text.split()) or (tree and _is_driver(reading, tree, driver)):
            continue
        written = written_names(tree) if tree else set()
        is_starter = words in given or bool(tree and definitions(tree) and not written)
        has_work = not is_starter and (bool(written) or reading.is_program)
        if tree:
            is_attempt = bool((written | _assigned(tree)).intersection(driver.names or written))
        else:  # it does not compile, so only its words can tell
            is_attempt = b"def " in reading.source.main_text
        own = replace(
            reading,
            source=replace(reading.source, harness=harness),
            is_program=words not in given
            and (reading.is_program if driver.is_script else is_attempt),
            reads_input=has_work or len(reading.uses) > 1,
            is_starter=is_starter,
        )
        yield own
        if not (tree and written and has_work) or own.is_fallback or driver.is_script:
            continue
        if lines := tuple(_top_level_tests(tree, driver.names or written)):
            source = replace(own.source, harness=replace(harness, skipped_lines=lines))
            variation = f"{own.variation} without its top-level tests".strip()
            yield replace(own, source=source, variation=variation, is_fallback=True)


def _is_driver(reading: Candidate, tree: ast.Module, driver: Driver) -> bool:
    """A changed copy of it, which imports a `solution` that is not there."""
    imports = (
        node.module == MODULE
        if isinstance(node, ast.ImportFrom)
        else any(alias.name == MODULE for alias in node.names)
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
    )
    own = parse(driver.text)
    written = written_names(tree) - (written_names(own) if own else set())
    return len(reading.uses) == 1 and any(imports) and not written


def _assigned(tree: ast.Module) -> set[str]:
    targets = (t for node in tree.body if isinstance(node, ast.Assign) for t in node.targets)
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _top_level_tests(tree: ast.Module, tested: Iterable[str]) -> Iterator[tuple[int, int]]:
    """The lines of the statements that print, read, exit or try the functions out."""
    suspect = {*INPUT, *_ENDINGS, *tested}
    for statement in tree.body:
        nodes = list(ast.walk(statement))
        read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        read |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                suspect.update([statement.name] * bool(read & suspect))
            case (
                ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), _, [])
                | ast.Assign(_, ast.Lambda() | ast.Name() | ast.Attribute())
                | ast.Expr(ast.Constant())
            ):
                pass
            case _ if any(isinstance(node, Definition) for node in nodes):
                pass
            case _:
                is_test = isinstance(statement, ast.Assert | ast.Expr) and not _calls_method(nodes)
                if is_test or read & suspect or "print" in read:
                    suspect.update(filter(None, map(bound_name, nodes)))
                    yield statement.lineno, statement.end_lineno or statement.lineno


def _calls_method(nodes: list[ast.AST]) -> bool:
    """As `sys.setrecursionlimit(9999)` and `table.append(0)` do, which the functions may need."""
    match nodes[0]:
        case ast.Expr(ast.Call(ast.Attribute(_, name))):
            return name != "main"
    return False


def for_driver(
    assembly: Discovery, harness: Harness, starters: Collection[bytes], toolchains: Toolchains
) -> Discovery:
    """Only what the driver can import is left."""
    in_python = (r for r in assembly.readings if toolchains.family(r.language).name == "python")
    # An error is about a compiler, which none of these needs.
    return replace(
        assembly, readings=tuple(driven_candidates(in_python, harness, starters)), error=None
    )
