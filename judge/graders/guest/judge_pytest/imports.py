"""Decide whose module each import gets, so that no student's file replaces another's.

The tests run in a working folder that also has copies of the student's files. The student's
modules are imported from the program's own folder, where the judge knows their names.
"""

from __future__ import annotations

import _imp
import builtins
import marshal
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import Any, Protocol

from . import WORKDIR
from .rewriting import OBSERVER


class Files:
    """The files of a run, and whose each is."""

    def __init__(self, request: dict[str, Any], program: str, root: str) -> None:
        """`program` is the folder with the student's files. `root` is the working folder."""
        self.program, self.root = program + os.sep, root + os.sep
        self.module: str = request["module"]
        self.entry: str = request["entry"]
        self.home = os.path.dirname(self.path_of(self.entry))
        self.student_modules: list[str] = request["student_modules"]
        """The names of the student's other modules and packages."""
        self.private: list[str] = request["private"]
        """The teacher's sources of which students have no copy."""
        self._teachers = set(request["teacher_files"])

    @property
    def stand_alone(self) -> bool:
        """True if the teacher's folders have no code of their own."""
        names = (name for name in self._teachers if name.endswith("conftest.py"))
        return not any(names) and not any(name.endswith("__init__.py") for name in self.private)

    def path_of(self, name: str) -> str:
        return self.program + name.replace("/", os.sep)

    def teacher_sources(self) -> list[str]:
        """Return the paths of the teacher's sources, in the copy that no run can write to."""
        names = (name for name in self._teachers if name.endswith(".py"))
        return [self.path_of(f"{WORKDIR}/{name}") for name in names]

    def teacher_file(self, path: str) -> str | None:
        name = self._in_working_folder(path)
        return name if name in self._teachers else None

    def student_file(self, path: str) -> str | None:
        """Return the name that the student has given to the file at `path`, if it is theirs."""
        name = self._in_working_folder(path)
        if name is None and path.startswith(self.program):
            name = path[len(self.program) :].replace(os.sep, "/")
            return None if name.startswith(".") else name
        if name is None or name in self._teachers:
            return None
        if name == self.module.replace(".", "/") + ".py":
            return self.entry
        return f"{os.path.dirname(self.entry)}/{name}".lstrip("/")

    def without_folders(self, text: str) -> str:
        return text.replace(self.root, "").replace(self.program, "")

    def _in_working_folder(self, path: str) -> str | None:
        if path.startswith("<"):
            return None
        path = os.path.normpath(os.path.join(self.root, path))
        for folder in (self.root, self.program + WORKDIR + os.sep):
            if path.startswith(folder):
                return path[len(folder) :].replace(os.sep, "/")
        return None


class Observer(Protocol):
    def compared(self, value: Any) -> Any: ...
    def imported(self, module: object) -> None: ...


class _TeacherLoader(SourceFileLoader):
    """A loader for a teacher's module, whose assertions have been rewritten already."""

    def __init__(self, name: str, path: str, code: bytes, observer: Observer) -> None:
        super().__init__(name, path)
        self._code, self._observer = code, observer

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(self._code)
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code

    def exec_module(self, module: ModuleType) -> None:
        vars(module)[OBSERVER] = self._observer.compared
        exec(self.get_code(self.name), vars(module))


class Importer:
    """The import hook of a run."""

    def __init__(self, files: Files, code: dict[str, bytes], observer: Observer) -> None:
        self._files, self._code, self._observer = files, code, observer
        self._libraries = [folder for folder in sys.path if folder + os.sep != files.root]

    def install(self) -> None:
        files = self._files
        sys.modules.pop(files.module, None)  # the teacher may have named it like a library's
        hidden = {name for name in files.student_modules if self._is_taken(name)}
        sys.meta_path.insert(0, self)
        self._observe_imports()
        if hidden:
            start = ModuleType("start")
            start.__file__ = files.path_of(".problem/start.py")
            SourceFileLoader("start", start.__file__).exec_module(start)
            start.prefer_own(hidden, files.home)

    def _is_taken(self, name: str) -> bool:
        """True if the tests get another module than the student's under this name."""
        if name in sys.builtin_module_names:
            return False  # it is not the student's on their own machine either
        files = self._files
        is_teachers = any(one.split("/")[0] in (name, f"{name}.py") for one in files.private)
        if is_teachers or name == files.module or name in sys.modules:
            return True
        return bool(PathFinder.find_spec(name, self._libraries))

    def _observe_imports(self) -> None:
        plain, files, observer = builtins.__import__, self._files, self._observer

        def observed(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            module = plain(name, globals, locals, fromlist, level)
            importer = globals.get("__file__") if isinstance(globals, dict) else ""
            if not importer or str(importer).startswith((files.program, files.root)):
                observer.imported(sys.modules.get(name, module))
            return module

        builtins.__import__ = observed

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        files = self._files
        if name == files.module:
            entry = files.path_of(files.entry)
            return spec_from_file_location(name, entry, loader=SourceFileLoader(name, entry))
        spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        origin = spec.origin or ""
        teacher = files.teacher_file(origin) if origin else None
        if teacher in self._code:
            spec.loader = _TeacherLoader(name, origin, self._code[teacher], self._observer)
        elif files.module.startswith(f"{name}."):
            spec = self._package_of_module(name, spec)
        elif name in files.student_modules and not teacher:
            return self._library_or_student(name)
        else:
            return None
        return spec

    def _package_of_module(self, name: str, found: ModuleSpec) -> ModuleSpec:
        """Return the package `src` for a module `src.jar`. It has the student's other modules."""
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [self._files.home]
        spec.submodule_search_locations += found.submodule_search_locations or ()
        return spec

    def _library_or_student(self, name: str) -> ModuleSpec | None:
        if name in sys.builtin_module_names:
            return None
        library = PathFinder.find_spec(name, self._libraries)
        return library or PathFinder.find_spec(name, [self._files.home])
