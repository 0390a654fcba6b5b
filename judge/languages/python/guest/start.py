"""Start a solution as its problem asks: through the driver, or with prompts that print nothing.

Judge appends the call of `start` to this file. The file imports only modules that the interpreter
has already loaded.
"""

from __future__ import annotations

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType, TracebackType
    from typing import Any

MODULE = "solution"
# A traceback cannot show these three facts, so they are written to stderr. Users read them, and
# `judge.languages.python.driver` looks for these same constants.
BEFORE_SOLUTION = "The driver failed before it had imported the solution."
LEFT_EARLY = "The solution ended the program before the driver was done."
ASKS_ON_IMPORT = "input() was called while the file was being imported"
_OWN_PACKAGE = "_handed_in"
_MAX_REFUSALS = 100  # a loop that asks again after any exception would never end
# The calls that this file adds to the stack. Before Python 3.12, `exec` counts as one.
_OWN_DEPTH = 3 if sys.version_info < (3, 12) else 2

_machinery: Any = sys.modules["_frozen_importlib_external"]
_ModuleSpec: Any = sys.modules["_frozen_importlib"].ModuleSpec


def start(entry: str, driver: str | None, is_script: bool, ignores_prompts: bool) -> None:
    """Run the driver, or the solution `entry` if there is no driver.

    Both paths are relative to the parent of this file's folder. `is_script` is true if the driver
    only imports the solution, which is then a whole program.
    """
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    solution = _Solution(os.path.join(root, *entry.split("/")), is_script)
    path = os.path.join(root, *driver.split("/")) if driver else solution.path
    _replace_input(solution, ignores_prompts)
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        del sys.path[0]  # this file's folder
    sys.setrecursionlimit(sys.getrecursionlimit() + _OWN_DEPTH)
    if driver:
        solution.make_importable()
    else:
        sys.path.insert(0, solution.folder)
    loader = _machinery.SourceFileLoader("__main__", path)
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__file__=path, __loader__=loader, __cached__=None, __builtins__=builtins)
    sys.argv[0] = path
    try:
        exec(loader.get_code("__main__"), vars(main))
    except SystemExit as leaving:
        if driver and not is_script:
            _report_exit(leaving, solution, path)
        raise
    except Exception as error:
        if driver and not solution.was_imported:
            print(BEFORE_SOLUTION, file=sys.stderr)
        _print_traceback(error)
        raise SystemExit(1) from None


class _Solution:
    """The import hook that finds and loads the student's file as the module `solution`."""

    def __init__(self, path: str, is_script: bool) -> None:
        self.path, self.folder, self._is_script = path, os.path.dirname(path), is_script
        self._plain = _machinery.SourceFileLoader(MODULE, path)
        self.was_imported = self.is_muted = self.has_failed = False

    def make_importable(self) -> None:
        hidden = self._hidden_modules()
        sys.meta_path.insert(0, self)
        sys.path.append(self.folder)  # last, so that nothing in it replaces a library's module
        if hidden:
            prefer_own(hidden, self.folder)

    def _hidden_modules(self) -> set[str]:
        """Return the student's modules that are named like a library or like `solution`."""
        names = set()
        for name in os.listdir(self.folder):
            path = os.path.join(self.folder, name)
            if name.endswith(".py") and path != self.path:
                names.add(name[:-3])
            elif os.path.isfile(os.path.join(path, "__init__.py")):
                names.add(name)
        # As on the student's machine, no file replaces a module that is built in or loaded.
        names.difference_update(sys.builtin_module_names, sys.modules)
        return {name for name in names if name == MODULE or _machinery.PathFinder.find_spec(name)}

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name != MODULE:
            return None
        spec = _ModuleSpec(name, self, origin=self.path)
        spec.has_location = True
        return spec

    def create_module(self, spec: object) -> None:
        return None

    def get_code(self, name: str) -> Any:
        self.was_imported = True
        return self._plain.get_code(MODULE)

    def get_source(self, name: str) -> Any:
        return self._plain.get_source(MODULE)

    def exec_module(self, module: ModuleType) -> None:
        """Run the student's file, with standard input and output muted unless it is a script.

        A student's own tests must neither take the driver's input nor add to its output.
        """
        code, path = self.get_code(MODULE), list(sys.path)
        streams = None if self._is_script else _mute()
        self.is_muted = bool(streams)
        self.has_failed = True  # stays True unless the solution's code runs to its end
        main = sys.modules["__main__"]
        if self._is_script:  # a script may do its work under `if __name__ == "__main__":`
            module.__name__ = "__main__"
            sys.modules["__main__"] = module
        try:
            exec(code, vars(module))
            self.has_failed = False
        finally:
            self.is_muted = False
            sys.modules["__main__"] = main
            sys.path[:] = path + [folder for folder in sys.path if folder not in path]
            if streams:
                _connect(*streams)


def _mute() -> tuple[int, int]:
    """Make stdin empty and send stdout to stderr. Return copies of the two former descriptors.

    We change descriptors, because a module may keep `sys.stdin` or `sys.stdout` for later.
    """
    streams = os.dup(0), os.dup(1)
    _connect(os.open(os.devnull, os.O_RDONLY), os.dup(2))
    return streams


def _connect(given: int, output: int) -> None:
    """Make these two descriptors the standard input and the standard output."""
    for stream in (sys.stdout, sys.__stdout__):
        if stream and not getattr(stream, "closed", False):
            stream.flush()
    for descriptor, number in ((given, 0), (output, 1)):
        if descriptor != number:
            os.dup2(descriptor, number)
            os.close(descriptor)


def _replace_input(solution: _Solution, ignores_prompts: bool) -> None:
    """Replace `input` by one that fails while the solution is muted, and that can drop prompts."""
    read_line, refusals = builtins.input, 0

    def input(*prompt: object, **others: object) -> str:
        nonlocal refusals
        if len(prompt) > 1 or others:
            return read_line(*prompt, **others)  # for Python's own TypeError
        # `_mute` cannot hide the input that the driver has already buffered.
        if solution.is_muted and sys.stdin is sys.__stdin__:
            refusals += 1
            if refusals > _MAX_REFUSALS:
                _end_with(EOFError(ASKS_ON_IMPORT))
            raise EOFError(ASKS_ON_IMPORT)
        return read_line() if ignores_prompts else read_line(*prompt)

    builtins.input = input


def _end_with(error: Exception) -> None:
    """End the process as if the error were raised here and nothing caught it."""
    from types import TracebackType

    frame: FrameType | None = sys._getframe()
    entry = None
    while frame and frame.f_code is not start.__code__:
        entry, frame = TracebackType(entry, frame, frame.f_lasti, frame.f_lineno), frame.f_back
    _print_traceback(error.with_traceback(entry))
    sys.stderr.flush()
    os._exit(1)


def prefer_own(hidden: set[str], folder: str) -> None:
    """Make the student's files, and no others, import the student's own `hidden` modules.

    The driver's `import queue` still gets the library, even if the student has a `queue.py`.
    """
    package = sys.modules[_OWN_PACKAGE] = type(sys)(_OWN_PACKAGE)
    package.__path__ = [folder]
    plain, problem_folder = builtins.__import__, os.path.dirname(os.path.abspath(__file__)) + os.sep

    def own_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top, importer = name.partition(".")[0], (globals or {}).get("__file__") or ""
        is_students = importer.startswith(folder + os.sep) and not importer.startswith(
            problem_folder
        )
        if level or top not in hidden or not is_students:
            return plain(name, globals, locals, fromlist, level)
        module = plain(f"{_OWN_PACKAGE}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{_OWN_PACKAGE}.{top}"]

    builtins.__import__ = own_import


def _report_exit(leaving: SystemExit, solution: _Solution, driver: str) -> None:
    """Print a traceback if the solution, and not the driver, called `exit`.

    The exit code is kept, as the output may be complete and right. It becomes 1 only if the
    solution exited while it was being imported, because then nothing was tested.
    """
    if solution.has_failed:
        _print_traceback(leaving)
        raise SystemExit(1)
    files = (entry.tb_frame.f_code.co_filename for entry in _entries(leaving))
    if any(file.startswith(solution.folder + os.sep) and file != driver for file in files):
        print(LEFT_EARLY, file=sys.stderr)
        _print_traceback(leaving)


def _entries(error: BaseException) -> list[TracebackType]:
    """Return the error's traceback entries, without those of this file, importlib and `exit`."""
    entries, entry = [], error.__traceback__
    while entry:
        frame = entry.tb_frame
        file = frame.f_code.co_filename
        is_internal = file.startswith("<frozen importlib") or "_sitebuiltins" in file
        if frame.f_globals is not globals() and not is_internal:
            entries.append(entry)
        entry = entry.tb_next
    return entries


def _print_traceback(error: BaseException) -> None:
    first = None
    for entry in reversed(_entries(error)):
        entry.tb_next, first = first, entry
    sys.excepthook(type(error), error.with_traceback(first), first)
