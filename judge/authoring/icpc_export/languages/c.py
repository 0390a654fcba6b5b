"""Pack C and C++ programs for an ICPC package.

A tool becomes one source that includes the launcher, and then the program's own sources.
"""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from judge.authoring.icpc_export.languages.packer import Folder, Packer, Role, beside
from judge.authoring.icpc_export.names import file_names
from judge.authoring.icpc_export.wrappers import wrapper
from judge.errors import UsageError
from judge.languages.sources import HEADERS
from judge.model.program import Program, Tool
from judge.syntax import TooComplexError
from judge.syntax.c.editor import SourceEditor

_UNITS = (".c", ".cpp", ".cc", ".cxx", ".c++", ".C")
_LAUNCHER = "launcher.h"
_ONLINE_JUDGE = b"#ifndef ONLINE_JUDGE\n#define ONLINE_JUDGE 1\n#endif\n#line 1\n"


class _Flattened:
    """A program's sources in one folder, with their includes changed to the new file names."""

    def __init__(self, program: Program, *, prefix: str = "", unit_ending: str) -> None:
        source = program.source
        self._files = dict(source.files)
        units = source.units_ending(posixpath.splitext(source.entry)[1])
        self._paths = list(self._files)
        wanted = []
        for path in self._paths:
            name = posixpath.basename(path)
            if path in units:
                name = posixpath.splitext(name)[0] + unit_ending
            elif path.endswith(_UNITS):  # Other files include it, so it must not be compiled alone.
                name += ".inc"
            wanted.append(prefix + name)
        self._names = dict(zip(self._paths, file_names([_LAUNCHER, *wanted])[1:], strict=True))
        self.units = [self._names[path] for path in units]
        self.texts: dict[str, SourceEditor] = {}
        self.system_headers: list[str] = []
        self._pending = list(units)
        for path in self._pending:
            try:
                text = SourceEditor(self._files[path])
            except TooComplexError:
                raise UsageError(
                    f"{source.name}: {path} has too many syntax errors to be exported. "
                    "Correct them, or leave the program out."
                ) from None
            self.texts[self._names[path]] = text
            self.system_headers += text.redirect_includes(partial(self._find, path))
        self.data = {
            path: content
            for path, content in source.files
            if path not in self._pending and not path.endswith(HEADERS + _UNITS)
        }

    def _find(self, includer: str, header: str) -> str | None:
        """Return the new name of an included file, and queue the file. None for a system header.

        Look beside the file that includes it, and then in all the program's folders, as judge's own
        compiler does.
        """
        near = posixpath.normpath(posixpath.join(posixpath.dirname(includer), header))
        tail = "/" + posixpath.normpath(header).rpartition("../")[2]
        others = sorted((p for p in self._paths if f"/{p}".endswith(tail)), key=len)
        path = near if near in self._files else next(iter(others), None)
        if not path:
            return None
        if path not in self._pending:
            self._pending.append(path)
        return self._names[path]

    def files(self) -> Folder:
        return {name: text.encode() for name, text in self.texts.items()}


class CPacker(Packer):
    family = "c"

    def solution(self, program: Program) -> Folder:
        flat = _Flattened(program, unit_ending=_ending(program))
        files = flat.files()
        # Kattis does not define this macro.
        if any(text.has_name("ONLINE_JUDGE") for text in flat.texts.values()):
            files |= {unit: _ONLINE_JUDGE + files[unit] for unit in flat.units}
        return files | beside(program, flat.data)

    def tool(self, role: Role, tools: Sequence[Tool]) -> Folder:
        first, ending = tools[0].program, _ending(tools[0].program)
        is_pair = len(tools) > 1
        if is_pair and {_ending(tool.program) for tool in tools} != {".cpp"}:
            raise UsageError(
                f"{first.source.name} and its checker must become one program, which can be done "
                "in C++ but not in C. Rename both to end in .cpp."
            )
        prefixes = ("interactor_", "checker_") if is_pair else ("",)
        flats, data = [], Folder()
        for tool, prefix in zip(tools, prefixes, strict=True):
            flat = _Flattened(tool.program, prefix=prefix, unit_ending=".inc")
            flats.append(flat)
            data |= beside(tool.program, flat.data)
            have_main = [text.end_main_with_return() for text in flat.texts.values()]
            if not any(have_main):
                raise UsageError(
                    f"cannot find the function main in {tool.program.source.name}, to give it the "
                    "ICPC convention. Write it out, with no macro for its name or braces."
                )
        lines = list(_main_lines(role, tools[0], flats, data))
        files = {name: text for flat in flats for name, text in flat.files().items()}
        # Under #pragma once, gcc would skip a file whose content equals another file's.
        if is_pair:
            files |= {name: files[name] + b"/* the checker's */\n" for name in flats[1].texts}
        main = "".join(f"{line}\n" for line in lines).encode()
        return {**data, **files, _LAUNCHER: wrapper(_LAUNCHER), f"main{ending}": main}

    def data_files(self, program: Program) -> Folder:
        return beside(program, _Flattened(program, unit_ending=".inc").data)


def _main_lines(role: Role, first: Tool, flats: list[_Flattened], data: Folder) -> Iterator[str]:
    """Yield the lines of the one source that other judges compile."""
    is_pair = len(flats) > 1
    yield f"#define LAUNCHER_{role.upper()}"
    if first.convention == "testlib":
        yield "#define LAUNCHER_TESTLIB"
    if is_pair:
        yield "#define LAUNCHER_PAIR"
    if data:
        yield f'#define LAUNCHER_DATA "{next(iter(data))}"'
    yield f'#include "{_LAUNCHER}"'
    if is_pair:
        yield from _pair_lines(*flats)
        yield "LAUNCHER_FIRST(interactor_program::main)"
    else:
        yield from _includes(flats[0])
        yield "LAUNCHER_FIRST(main)"


def _pair_lines(interactor: _Flattened, checker: _Flattened) -> Iterator[str]:
    """Yield the lines that include both programs, the checker first.

    Each program gets a namespace, with its own testlib.h and its own macros.
    """
    for header in dict.fromkeys(interactor.system_headers + checker.system_headers):
        yield from (f"#if __has_include(<{header}>)", f"#include <{header}>", "#endif")
    for flat, namespace in ((checker, "checker_program"), (interactor, "interactor_program")):
        texts = flat.texts.values()
        declared = {name for text in texts for name in text.outer_names()}
        for text in texts:
            text.qualify(declared, namespace)
        macros = sorted({name for text in texts for name in text.macros()})
        yield from (f'#pragma push_macro("{name}")' for name in macros)
        yield from (f"namespace {namespace} {{", *_includes(flat), "}")
        yield from (f'#pragma pop_macro("{name}")' for name in macros)
        if flat is checker:
            yield f"LAUNCHER_SECOND({namespace}::main)"


def _includes(flat: _Flattened) -> list[str]:
    return [f'#include "{unit}"' for unit in flat.units]


def _ending(program: Program) -> str:
    return ".c" if program.source.entry.endswith(".c") else ".cpp"
