"""Import modules in the server, and hide each one until a program imports it.

The interpreter calls importlib's `_find_and_load` for each name that is not in `sys.modules`. That
function is replaced here. Unlike a finder, this changes neither `sys.meta_path` nor any module's
spec.
"""

from __future__ import annotations

import builtins
import os
import sys

from .wire import NEEDS_PLAIN_SERVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_MODULE_ENDINGS = ("", "py", "pyc", "so")


class Preloads:
    def __init__(self, names: Sequence[str]) -> None:
        self._importlib: Any = sys.modules["_frozen_importlib"]
        self._load = self._importlib._find_and_load
        self._path = list(sys.path)
        self._dependencies: dict[str, list[str]] = {}
        """This maps each module that was looked for to the modules that its code asked for."""
        present = set(sys.modules)
        self._import_all(names)
        # To reveal hundreds of modules is slow, and needless if every program of ours wants them.
        if any(getattr(sys.modules.get(name), "STAYS_IMPORTED", False) for name in names):
            vars(self._importlib)["_find_and_load"] = self._load
            return
        self._hidden = {name: sys.modules.pop(name) for name in set(sys.modules) - present}
        self._tops = {name.partition(".")[0] for name in self._dependencies}
        self._closures = {name: self._closure(name) for name in names}
        self._bindings = self._unbind_submodules()
        self._revealed: set[str] = set()
        self._replace_find_and_load()

    def _import_all(self, names: Sequence[str]) -> None:
        run_statement, asking = builtins.__import__, [list(names)]

        def on_statement(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            asked = asking[-1]
            module = run_statement(name, globals, locals, fromlist, level)
            full = module.__name__ if level else name
            asked += (full, *(f"{full}.{item}" for item in fromlist or ()))
            return module

        def on_load(name: str, import_: Any) -> Any:
            asking[-1].append(name)
            dependencies = self._dependencies.setdefault(name, [])
            asking.append(dependencies)
            before = set(sys.modules)
            try:
                return self._load(name, import_)
            finally:
                dependencies += sys.modules.keys() - before  # it may add to `sys.modules` itself
                asking.pop()

        builtins.__import__, self._importlib._find_and_load = on_statement, on_load
        try:
            # Import a module before those that it uses. Otherwise we would miss a dependency,
            # because C code that imports an already loaded module calls neither of our hooks.
            for name in reversed(names):
                try:
                    __import__(name)
                except Exception:  # the program's own import will say why
                    continue
        finally:
            builtins.__import__ = run_statement

    def _closure(self, name: str) -> dict[str, Any]:
        """Return the hidden modules that an import of `name` brings with it."""
        found, pending = {}, [name]
        for next_name in pending:
            if next_name in self._hidden and next_name not in found:
                found[next_name] = self._hidden[next_name]
                pending += (next_name.rpartition(".")[0], *self._dependencies.get(next_name, ()))
        return found

    def _unbind_submodules(self) -> dict[str, tuple[dict[str, Any], str]]:
        """Remove each hidden submodule from its package's attributes, and return where it was.

        `collections.abc` is an attribute of its package only once something has imported it.
        """
        bindings = {}
        for name, module in self._hidden.items():
            parent, _, child = name.rpartition(".")
            if parent and name not in (self._closures.get(parent) or self._closure(parent)):
                package = self._hidden.get(parent) or sys.modules.get(parent)
                attributes = getattr(package, "__dict__", {})
                if attributes.get(child) is module:
                    del attributes[child]
                    bindings[name] = attributes, child
        return bindings

    def _replace_find_and_load(self) -> None:
        def _find_and_load(name: str, import_: Any) -> Any:
            return self._hidden[name] if self._reveal(name) else self._load(name, import_)

        # Tracebacks and warnings hide a frame that has importlib's file name, so take that name.
        file = self._load.__code__.co_filename
        _find_and_load.__code__ = _find_and_load.__code__.replace(co_filename=file)
        self._importlib._find_and_load = _find_and_load

    def _reveal(self, name: str) -> bool:
        if name not in self._hidden or name in self._revealed:
            return False
        closure, modules = self._closures.get(name) or self._closure(name), sys.modules
        # A real import could find another module, such as the program's own random.py. We cannot
        # import afresh here, because loaded C modules still refer to the hidden modules.
        if self._may_be_shadowed() or any(
            modules[other] is not closure[other] for other in closure.keys() & modules.keys()
        ):
            os._exit(NEEDS_PLAIN_SERVER)
        new = closure.keys() - self._revealed
        for other in new & self._bindings.keys():
            attributes, child = self._bindings[other]
            attributes[child] = closure[other]
        if "numpy.random" in new:  # Python's own `random` is seeded at each fork
            closure["numpy.random"].seed()
        modules.update(closure)
        self._revealed |= new
        return True

    def _may_be_shadowed(self) -> bool:
        added = [folder for folder in sys.path if folder not in self._path]
        if len(sys.path) - len(added) < len(self._path):
            return True
        for folder in added:
            try:
                names = [entry.partition(".") for entry in os.listdir(folder or ".")]
            except (OSError, TypeError, ValueError):
                continue
            for stem, _, ending in names:
                if stem in self._tops and ending.rpartition(".")[2] in _MODULE_ENDINGS:
                    return True
        return False
