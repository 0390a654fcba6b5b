"""Pack Python programs for an ICPC package.

A tool's launcher is its only .py file, and imports the other sources under their old names.
"""

import posixpath
from collections.abc import Sequence

import msgspec

from judge.authoring.icpc_export.languages.packer import Folder, Packer, Role, beside
from judge.authoring.icpc_export.names import file_names
from judge.authoring.icpc_export.wrappers import wrapper
from judge.line_ends import clean
from judge.model.program import Program, Tool


class PythonPacker(Packer):
    family = "python"

    def solution(self, program: Program) -> Folder:
        sources, data = _sources(program), self.data_files(program)
        entry = posixpath.basename(program.source.entry)
        if len(sources) == 1 and not data:
            return {f"{posixpath.splitext(entry)[0]}.py": sources[entry]}
        main = sources.pop(entry)
        if "main.py" in sources:
            return {entry: main, **sources, **data}
        return {"main.py": main, **sources, **data}

    def tool(self, role: Role, tools: Sequence[Tool]) -> Folder:
        sources = [_sources(tool.program) for tool in tools]
        free_names = iter(file_names(name for own in sources for name in own))
        data, stored, programs = Folder(), Folder(), []
        for tool, own in zip(tools, sources, strict=True):
            data |= self.data_files(tool.program)
            stored_as = {name: f"{next(free_names)}.txt" for name in own}
            stored |= {stored_as[name]: text for name, text in own.items()}
            entry = posixpath.basename(tool.program.source.entry)
            programs.append({"entry": entry, "sources": stored_as})
        settings = {"role": role, "convention": tools[0].convention, "data": list(data)}
        described = msgspec.json.encode(settings | {"programs": programs})
        return {
            **data,
            **stored,
            "launcher.json": msgspec.json.format(described, indent=1) + b"\n",
            "main.py": wrapper("launcher.py"),
        }

    def data_files(self, program: Program) -> Folder:
        source = program.source
        others = {n: t for n, t in source.files if n != source.entry and not n.endswith(".py")}
        return beside(program, others)


def _sources(program: Program) -> Folder:
    """Return the program's Python files, by their paths relative to its main file's folder."""
    source = program.source
    home = posixpath.join(posixpath.dirname(source.entry), "")
    return {
        name.removeprefix(home): clean(text)
        for name, text in source.files
        if name == source.entry or name.endswith(".py")
    }
