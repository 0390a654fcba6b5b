"""Find the functions, classes and other names that a Python source defines, reads and calls."""

import ast
from collections.abc import Iterable

DefinitionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def bound_name(node: ast.AST) -> str | None:
    """Return the name to which this one node gives a value, if it does so."""
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
        case ast.alias(name, other):
            return other or name.partition(".")[0]
    return None


def bound_names(tree: ast.AST) -> set[str]:
    """Return every name that gets a value somewhere in the tree, in any scope."""
    return {name for name in map(bound_name, ast.walk(tree)) if name}


def variable_names(tree: ast.AST) -> set[str]:
    """Return the names that the tree reads, assigns or deletes, without those after a dot."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def read_names(tree: ast.AST) -> set[str]:
    """Return the names that the tree reads, without those after a dot."""
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def string_constants(tree: ast.AST) -> list[str]:
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str)]


def last_name(node: ast.AST) -> str:
    """Return `b` for the expressions `b` and `a.b`, and the empty text for any other node."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""


def is_in_annotation(name: str, tree: ast.AST) -> bool:
    """True if the name is used in the annotation of a variable, a parameter or a result."""
    for node in ast.walk(tree):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if annotation and name in variable_names(annotation):
            return True
    return False


def definitions(tree: ast.AST) -> list[DefinitionNode]:
    """Return the functions and classes in the tree, at any depth."""
    return [node for node in ast.walk(tree) if isinstance(node, DefinitionNode)]


def written_names(tree: ast.Module) -> set[str]:
    """Return the names of the functions and classes that are not empty, and of named lambdas."""
    names = {found.name for found in definitions(tree) if not is_empty(found)}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda()):
                names.add(name)
    return names


def is_empty(node: ast.stmt) -> bool:
    """True if the statement does no work, like the functions in a teacher's starter file."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return all(map(is_empty, node.body))
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def unreached_functions(tree: ast.Module, called: Iterable[str]) -> list[str]:
    """Return the top-level functions that no name in `called` uses, directly or indirectly.

    Functions that are empty or have no parameter are left out.
    """
    unreached = {found.name: found for found in tree.body if isinstance(found, DefinitionNode)}
    reached = list(called)
    for name in reached:
        if name in unreached:
            reached += variable_names(unreached.pop(name))
    return [
        name
        for name, found in unreached.items()
        if isinstance(found, ast.FunctionDef) and found.args.args and not is_empty(found)
    ]


def may_return_none(definition: DefinitionNode) -> bool:
    """True for a function that returns None somewhere, or that may run past its last line."""
    if isinstance(definition, ast.ClassDef):
        return False
    for node in ast.walk(definition):
        match node:
            case ast.Return(None | ast.Constant(None)):
                return True
    return not _always_leaves(definition.body)


def _always_leaves(block: list[ast.stmt]) -> bool:
    """True if the block ends in `return` or `raise`, also in each branch of a last `if`."""
    branches = [block]
    for branch in branches:
        match branch[-1:]:
            case [ast.If(_, body, otherwise)]:
                branches += body, otherwise
            case [ast.Return() | ast.Raise()]:
                pass
            case _:
                return False
    return True


def _decorators(function: ast.AST) -> set[str]:
    return set(map(ast.unparse, getattr(function, "decorator_list", ())))


def is_method(node: ast.AST) -> bool:
    """True if this member of a class is a function, and not a property."""
    return isinstance(node, FUNCTIONS) and "property" not in _decorators(node)


def is_self(parameter: ast.arg, method: ast.AST) -> bool:
    """True if the parameter receives the object or class on which the method is called."""
    if not isinstance(method, FUNCTIONS) or "staticmethod" in _decorators(method):
        return False
    return [*method.args.posonlyargs, *method.args.args][:1] == [parameter]
