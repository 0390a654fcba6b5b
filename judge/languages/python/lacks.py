"""Find what a failed Python program may have had on its author's machine, and lacks here.

Such a lack may be a package, a newer Python or a file. While one is left, a low grade is not final.
"""

import ast
import builtins
import re
import sys
import types
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from judge.languages.examination import Failure
from judge.languages.python.guest.start import MODULE
from judge.languages.python.interpreter import has_package
from judge.model.blame import Lack, Obstacle
from judge.model.diagnosis import CompileError, DriverFault, Kind, Uncaught
from judge.syntax.python import parse
from judge.syntax.python.definitions import DefinitionNode, bound_names, is_in_annotation, last_name
from judge.syntax.python.imports import imported_modules
from judge.text import visible

if TYPE_CHECKING:
    from judge.languages.python.versions import StandardLibrary

NOTEBOOK_NAMES = frozenset({"get_ipython", "display"})
"""IPython adds these to the built-in names."""

_SYSTEM_MODULES = frozenset(
    {"_curses", "_tkinter", "locale", "shutil", "socket", "ssl", "subprocess", "termios"}
    | {"urllib", "zoneinfo"}
)
"""An exception from one of these modules depends on the machine, as an `OSError` does."""

# These are the interpreter's own messages.
_NO_MODULE = re.compile(r"No module named '([^']+)'")
_NOT_IN_MODULE = re.compile(
    r"module '(?P<module>[\w.]+)'.* has no attribute '(?P<name>\w+)'"
    r"|cannot import name '(?P<imported>\w+)' from [^']*'(?P<source>[\w.]+)'"
)
_NOT_IN_CLASS = re.compile(r"'([\w.]+)' (?:object )?has no attribute '(\w+)'")
_NO_NAME = re.compile(r"name '(\w+)' is not defined")
_SPECIAL_METHOD = re.compile(r"(\w+)\.(__\w+__)")
_QUOTED = re.compile(r"'(.+)'")


class FailedProgram:
    """A Python program that failed, with the syntax trees of its files."""

    def __init__(self, failure: Failure) -> None:
        self._failure, self._language = failure, failure.program.language
        source = failure.program.source
        files = dict(source.files)
        self._texts = [files[name] for name in source.units_ending(".py") if name in files]
        self.trees = list(filter(None, map(parse, self._texts)))
        paths = (name.removesuffix(".py") for name in files if name.endswith(".py"))
        self.own_modules = {part for path in paths for part in path.split("/")}
        self.own_modules.add("__main__")
        if source.driver:
            self.own_modules.add(MODULE)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for tree in self.trees for node in ast.walk(tree)]

    @cached_property
    def imported(self) -> set[str]:
        """The dotted names of all the modules that the program imports."""
        return {module for tree in self.trees for module in imported_modules(tree)}

    @cached_property
    def _own_classes(self) -> set[str]:
        return {node.name for node in self.nodes if isinstance(node, ast.ClassDef)}

    def lacks(self) -> Iterator[Lack]:
        built = self._failure.built
        if isinstance(built, CompileError):
            if built.cause and built.cause.kind is Kind.SYNTAX:
                yield from self._lacks_from_syntax([self._failure.program.source.main_text])
            return
        for uncaught in dict.fromkeys(case.uncaught for case in self._failure.cases):
            if uncaught and uncaught.driver_fault is not DriverFault.LACKS_NAME:
                yield from self._lacks_from_exception(uncaught)
        yield from self._lacks_from_guarded_imports()

    def _lacks_from_syntax(self, texts: list[bytes]) -> Iterator[Lack]:
        from judge.languages.python.versions import needs_newer_grammar

        if any(needs_newer_grammar(text, self._language.release) for text in texts):
            yield Lack(Obstacle.NEWER_VERSION, f"syntax after Python {self._language.version}")

    def _lacks_from_exception(self, uncaught: Uncaught) -> Iterator[Lack]:
        report = uncaught.report
        match uncaught.exception:
            case "SyntaxError":  # in a module that the program imports
                yield from self._lacks_from_syntax(self._texts)
            case "ModuleNotFoundError" if found := _NO_MODULE.search(report):
                yield from _lack(self._obstacle_for_module(found[1]), found[1])
            case "AttributeError" | "ImportError" if found := _NOT_IN_MODULE.search(report):
                module = found["module"] or found["source"]
                name = found["name"] or found["imported"]
                yield from _lack(self._obstacle_for_name_in(module, name), f"{module}.{name}")
            case "AttributeError":
                yield from self._lacks_from_attribute_error(report)
            case "ImportError" | "ModuleNotFoundError":
                yield Lack(Obstacle.MISSING_PACKAGE, report)
            case "NameError" if found := _NO_NAME.search(report):
                yield from _lack(self._obstacle_for_bare_name(found[1]), found[1])
            case "TypeError":
                yield from self._lacks_from_type_error(report)
            case "FileNotFoundError":
                found = _QUOTED.search(report)
                yield Lack(Obstacle.NAMED_FILE, found[1] if found else report)
            case _ if _comes_from_system(uncaught):
                yield Lack(Obstacle.SYSTEM_CALL, report)

    def _lacks_from_attribute_error(self, report: str) -> Iterator[Lack]:
        if found := _NOT_IN_CLASS.search(report):
            yield from _lack(
                self._obstacle_for_member(found[1], found[2]), f"{found[1]}.{found[2]}"
            )
        elif self._uses_packages:  # a package may word the message in its own way
            yield Lack(Obstacle.MISSING_NAME, report)

    def _lacks_from_type_error(self, report: str) -> Iterator[Lack]:
        if "keyword" in report:
            yield from self._lacks_from_keywords(report)
        elif found := _SPECIAL_METHOD.search(report):
            # Typeshed leaves out the special methods that every object inherits.
            class_name = found[1]
            if not (class_name in self._own_classes or _is_built_in_type(class_name)):
                yield Lack(Obstacle.NEWER_VERSION, found[0])

    def _lacks_from_keywords(self, report: str) -> Iterator[Lack]:
        """Yield the keyword arguments that another version of the failed function may accept.

        The interpreter names the function, but not always the keyword, so we check each call.
        """
        own = {node.name for node in self.nodes if isinstance(node, DefinitionNode)}
        for call in (node for node in self.nodes if isinstance(node, ast.Call)):
            function = last_name(call.func)
            if f"{function}()" not in report or function in own:
                continue
            for keyword in filter(None, (one.arg for one in call.keywords)):
                obstacle = self._library.lack_of_keyword(
                    {"builtins", *self.imported}, function, keyword
                )
                if self._uses_packages and not hasattr(builtins, function):
                    obstacle = obstacle or Obstacle.MISSING_NAME
                yield from _lack(obstacle, visible(f"{function}({keyword}=...)"))

    def _lacks_from_guarded_imports(self) -> Iterator[Lack]:
        """Yield the missing packages that are imported within `try`, and so leave no traceback."""
        blocks = (node for node in self.nodes if isinstance(node, ast.Try))
        guarded = (statement for block in blocks for statement in block.body)
        modules = (module for statement in guarded for module in imported_modules(statement))
        packages = {module.partition(".")[0] for module in modules}
        for package in sorted(packages - self.own_modules - sys.stdlib_module_names):
            if not has_package(self._language, package):
                yield Lack(Obstacle.MISSING_PACKAGE, visible(package))

    @cached_property
    def _library(self) -> "StandardLibrary":
        from judge.languages.python.versions import StandardLibrary

        return StandardLibrary(self._language.release, sys.platform)

    def _is_third_party(self, module: str) -> bool:
        package = module.partition(".")[0]
        return package not in self.own_modules and not self._library.has_module(package)

    @property
    def _uses_packages(self) -> bool:
        return any(map(self._is_third_party, self.imported))

    def _obstacle_for_module(self, module: str) -> Obstacle | None:
        package = module.partition(".")[0]
        if self._library.has_module(package):
            return self._library.lack_of_module(module)
        return Obstacle.MISSING_PACKAGE

    def _obstacle_for_name_in(self, module: str, name: str) -> Obstacle | None:
        """Return why a module lacks a name.

        We have no data on other versions of a third-party package, so any of them may have it.
        """
        if self._is_third_party(module):
            return Obstacle.MISSING_NAME
        if module in ("posixpath", "ntpath"):
            module = "os.path"
        return self._library.lack_of_name([module], name)

    def _obstacle_for_member(self, class_name: str, member: str) -> Obstacle | None:
        module, _, name = class_name.rpartition(".")
        if name in self._own_classes:
            return None
        modules = {"builtins", module, *self.imported}
        names = {name, name.removeprefix("Posix").removeprefix("Windows")}  # both are a `Path`
        for one in names:
            if obstacle := self._library.lack_of_member(modules, one, member):
                return obstacle
        if not _is_built_in_type(name) and self._uses_packages:
            return Obstacle.MISSING_NAME
        return None

    def _obstacle_for_bare_name(self, name: str) -> Obstacle | None:
        if name in NOTEBOOK_NAMES and not self._binds(name):
            return Obstacle.MISSING_NAME
        # From Python 3.14 on, annotations are not evaluated, so their names need not exist.
        is_annotation = any(is_in_annotation(name, tree) for tree in self.trees)
        if is_annotation and self._language.release < (3, 14):
            return Obstacle.NEWER_VERSION
        imports = (node for node in self.nodes if isinstance(node, ast.ImportFrom))
        starred = [node.module for node in imports if node.module and node.names[0].name == "*"]
        if any(map(self._is_third_party, starred)) and not self._binds(name):
            return Obstacle.MISSING_NAME
        return self._library.lack_of_name(["builtins", *starred], name)

    def _binds(self, name: str) -> bool:
        return any(name in bound_names(tree) for tree in self.trees)


def _lack(obstacle: Obstacle | None, name: str) -> Iterator[Lack]:
    if obstacle:
        yield Lack(obstacle, name)


def _comes_from_system(uncaught: Uncaught) -> bool:
    kind = getattr(builtins, uncaught.exception, None)
    if isinstance(kind, type) and issubclass(kind, OSError):
        return True
    if kind is RuntimeError:
        return "start new thread" in uncaught.report
    return uncaught.exception.partition(".")[0] in _SYSTEM_MODULES


def _is_built_in_type(name: str) -> bool:
    kinds = (*vars(builtins).values(), *vars(types).values())
    return any(isinstance(kind, type) and kind.__name__ == name for kind in kinds)
