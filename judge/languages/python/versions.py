"""Find out whether another version of Python, or Python on another system, has what ours lacks.

Ruff knows the grammar of each version, and typeshed describes the standard library of each.
"""

import ast
import collections.abc
import subprocess
from collections.abc import Callable, Iterable, Iterator

import typeshed_client
from ruff import find_ruff_bin  # type: ignore[import-untyped]
from typeshed_client import ImportedInfo, ModulePath, NameInfo, OverloadedName, Resolver

from judge.decoding import as_utf8
from judge.model.blame import Obstacle

Release = tuple[int, ...]

_OLDEST_DESCRIBED, _NEWEST = (3, 10), (3, 99)
_SYSTEMS = ("linux", "win32", "darwin")
_PARSER_SECONDS = 30
_REMOVED_EARLIER = frozenset(
    {
        *(f"collections.{name}" for name in collections.abc.__all__),
        *("fractions.gcd", "time.clock", "base64.encodestring", "base64.decodestring"),
        *("array.tostring", "array.fromstring", "Thread.isAlive", "sys.setcheckinterval"),
    }
)
"""The names that Python 3.8 to 3.10 removed. Typeshed describes no version that has them."""


def needs_newer_grammar(text: bytes, release: Release) -> bool:
    """True if that release of Python refuses the source's syntax, and the newest accepts it."""
    text = as_utf8(text)  # Ruff reads no other encoding
    return _parses(text) and not _parses(text, "--target-version=py{}{}".format(*release))


def _parses(text: bytes, *options: str) -> bool:
    # We want only syntax errors, which Ruff always reports. So select E902 (unreadable file) alone.
    command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--select=E902", *options, "-"]
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, timeout=_PARSER_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


class StandardLibrary:
    """The standard library of our Python, compared with that of other versions and systems.

    Each `lack_of` method returns the reason that ours lacks something. It returns None if no
    version has the name, which is then a typo, or if ours has it.
    """

    def __init__(self, release: Release, system: str) -> None:
        self._ours = _resolver(max(release, _OLDEST_DESCRIBED), system)
        self._is_older_than_described = release < _OLDEST_DESCRIBED
        self._newer = _resolver(_NEWEST, system)
        elsewhere = (_resolver(_NEWEST, other) for other in _SYSTEMS if other != system)
        self._all = [self._ours, self._newer, _resolver(_OLDEST_DESCRIBED, system), *elsewhere]

    def has_module(self, module: str) -> bool:
        """True if any version on any system has the module."""
        return any(_has_module(resolver, module) for resolver in self._all)

    def lack_of_module(self, module: str) -> Obstacle | None:
        if not self.has_module(module):
            return None
        is_newer = not _has_module(self._ours, module) and _has_module(self._newer, module)
        return Obstacle.NEWER_VERSION if is_newer else Obstacle.MISSING_PACKAGE

    def lack_of_name(self, modules: Iterable[str], name: str) -> Obstacle | None:
        modules = list(modules)
        if any(f"{module}.{name}" in _REMOVED_EARLIER for module in modules):
            return Obstacle.MISSING_NAME
        return self._lack(lambda resolver: any(_lookup(resolver, m, name) for m in modules))

    def lack_of_member(
        self, modules: Iterable[str], class_name: str, member: str
    ) -> Obstacle | None:
        """Return why a class, which is in one of these modules, lacks the member."""
        if f"{class_name}.{member}" in _REMOVED_EARLIER:
            return Obstacle.MISSING_NAME
        modules = list(modules)

        def has_member(resolver: Resolver) -> bool:
            classes = filter(None, (_lookup(resolver, module, class_name) for module in modules))
            return any(member in (found.child_nodes or ()) for found in classes)

        return self._lack(has_member)

    def lack_of_keyword(
        self, modules: Iterable[str], function: str, keyword: str
    ) -> Obstacle | None:
        """Return why a function, class or method in one of these modules refuses the keyword."""
        modules = list(modules)

        def takes_it(resolver: Resolver) -> bool:
            found = (one for module in modules for one in _callables(resolver, module, function))
            return any(keyword in _keywords_of(one) for one in found)

        return self._lack(takes_it)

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


def _callables(resolver: Resolver, module: str, name: str) -> Iterator[NameInfo]:
    """Yield the function or class of that name, its constructors, and methods of that name."""
    if own := _lookup(resolver, module, name):
        members = own.child_nodes or {}
        yield from (own, *(members[one] for one in ("__new__", "__init__") if one in members))
    if _has_module(resolver, module):
        for one in resolver.get_module(ModulePath(tuple(module.split(".")))).names.values():
            if one.child_nodes and name in one.child_nodes:
                yield one.child_nodes[name]


def _keywords_of(found: NameInfo) -> set[str]:
    definitions = found.ast.definitions if isinstance(found.ast, OverloadedName) else [found.ast]
    signatures = (one.args for one in definitions if isinstance(one, ast.FunctionDef))
    return {parameter.arg for one in signatures for parameter in (*one.args, *one.kwonlyargs)}
