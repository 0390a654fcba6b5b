"""What other versions of Python, and Python on other systems, have that ours lacks."""

import ast
import subprocess
from collections.abc import Callable, Iterable

import typeshed_client
from ruff import find_ruff_bin  # type: ignore[import-untyped]
from typeshed_client import ImportedInfo, ModulePath, NameInfo, Resolver

from judge.model.blame import Obstacle

Release = tuple[int, ...]

_OLDEST_DESCRIBED, _NEWEST = (3, 10), (3, 99)
_SYSTEMS = ("linux", "win32", "darwin")
_PARSER_SECONDS = 30


def needs_newer_grammar(text: bytes, release: Release) -> bool:
    """Whether that release refuses the syntax and the newest does not. Ruff parses for each."""
    return _parses(text) and not _parses(text, "--target-version=py{}{}".format(*release))


def _parses(text: bytes, *options: str) -> bool:
    # Ruff reports syntax errors whatever rule is selected, and E902 is only about unreadable files.
    command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--select=E902", *options, "-"]
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, timeout=_PARSER_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


class StandardLibrary:
    """Typeshed describes it for each version and system. Each method says why ours lacks a name.

    The answer is None where no version has the name, which is then a typo, or where ours has it.
    """

    def __init__(self, release: Release, system: str) -> None:
        self._ours = _resolver(max(release, _OLDEST_DESCRIBED), system)
        self._is_older_than_described = release < _OLDEST_DESCRIBED
        self._newer = _resolver(_NEWEST, system)
        elsewhere = (_resolver(_NEWEST, other) for other in _SYSTEMS if other != system)
        self._all = [self._ours, self._newer, _resolver(_OLDEST_DESCRIBED, system), *elsewhere]

    def has_module(self, module: str) -> bool:
        """Whether any version has it."""
        return any(_has_module(resolver, module) for resolver in self._all)

    def lack_of_module(self, module: str) -> Obstacle | None:
        if not self.has_module(module):
            return None
        is_newer = not _has_module(self._ours, module) and _has_module(self._newer, module)
        return Obstacle.NEWER_VERSION if is_newer else Obstacle.MISSING_PACKAGE

    def lack_of_name(self, modules: Iterable[str], name: str) -> Obstacle | None:
        modules = list(modules)
        return self._lack(lambda resolver: any(_lookup(resolver, m, name) for m in modules))

    def lack_of_member(self, modules: Iterable[str], kind: str, member: str) -> Obstacle | None:
        """`kind` is the name of a class in one of these modules."""
        modules = list(modules)

        def has_member(resolver: Resolver) -> bool:
            classes = filter(None, (_lookup(resolver, module, kind) for module in modules))
            return any(member in (found.child_nodes or ()) for found in classes)

        return self._lack(has_member)

    def _lack(self, is_in: Callable[[Resolver], bool]) -> Obstacle | None:
        if is_in(self._ours) and not self._is_older_than_described:
            return None
        if is_in(self._newer):
            return Obstacle.NEWER_VERSION
        return Obstacle.MISSING_NAME if any(map(is_in, self._all)) else None


def _resolver(release: Release, system: str) -> Resolver:
    version = release[0], release[1]
    return Resolver(
        typeshed_client.get_search_context(search_path=[], version=version, platform=system)
    )


def _has_module(resolver: Resolver, module: str) -> bool:
    is_name = all(part.isidentifier() for part in module.split("."))
    return is_name and bool(typeshed_client.get_stub_file(module, search_context=resolver.ctx))


def _lookup(resolver: Resolver, module: str, name: str) -> NameInfo | None:
    if not _has_module(resolver, module):
        return None
    names = resolver.get_module(ModulePath(tuple(module.split(".")))).names
    if name not in names or not names[name].is_exported:
        return None
    found = resolver.get_fully_qualified_name(f"{module}.{name}")
    if isinstance(found, ImportedInfo):
        return found.info
    return found if isinstance(found, NameInfo) else names[name]


def is_in_annotation(name: str, trees: Iterable[ast.Module]) -> bool:
    """From Python 3.14 on, such a name need not exist: annotations are no longer evaluated."""
    for node in (node for tree in trees for node in ast.walk(tree)):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if annotation and any(getattr(part, "id", "") == name for part in ast.walk(annotation)):
            return True
    return False
