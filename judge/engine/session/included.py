"""Add to each submission the files in an ICPC package's `include` folder, such as a `main.cpp`."""

import posixpath

from msgspec.structs import replace

from judge.formats.icpc.names import is_kept
from judge.hashing import files_digest, key_of
from judge.languages import make_program, with_constants
from judge.languages.sources import read_folder
from judge.model.problem import Problem
from judge.model.program import Program, Source

_MAIN_STEMS = ("__main__", "main")


class IncludedFiles:
    def __init__(self, problem: Problem) -> None:
        self._by_code: dict[str, dict[str, bytes]] = {}
        for folder in problem.included:
            files = read_folder(folder, follow_links=True)
            filled = with_constants(Source("", files, ""), problem.constants).files
            self._by_code[folder.name] = {
                name: text for name, text in filled if all(map(is_kept, name.split("/")))
            }

    @property
    def digest(self) -> str:
        return key_of(
            **{code: files_digest(files.items()) for code, files in self._by_code.items()}
        )

    @property
    def names(self) -> set[str]:
        """The names of the included files of all languages, in lower case."""
        return {name.lower() for files in self._by_code.values() for name in files}

    def added_to(self, program: Program) -> Program:
        """Return the program with the included files beside its entry.

        They replace the program's files of the same names. One that is called `main` becomes the
        entry.
        """
        source, language = program.source, program.language
        code = "python3" if language.family == "python" else language.name
        included = self._by_code.get("default", {}) | self._by_code.get(code, {})
        if not included:
            return program
        home = posixpath.dirname(source.entry)
        added = {posixpath.join(home, name): text for name, text in included.items()}
        endings = (".py",) if language.family == "python" else language.extensions
        sources = [name for name in added if name.endswith(endings)]
        entry = _main_among(sources, home) or source.entry
        # A file system may take `Data.txt` and `data.txt` for one file.
        taken = {name.lower() for name in added} - {source.entry.lower()}
        own = {name: text for name, text in source.files if name.lower() not in taken}
        files = own | added
        units = (source.entry, *source.units, *sources) if source.units else ()
        whole = replace(
            source,
            files=tuple(files.items()),
            entry=entry,
            is_folder=True,
            units=tuple(name for name in dict.fromkeys(units) if name in files),
            main=source.main if entry == source.entry else "",
        )
        return make_program(whole, language)


def _main_among(sources: list[str], folder: str) -> str | None:
    """Return the source in that folder whose name makes it the entry of a program."""
    for stem in _MAIN_STEMS:
        for name in sources:
            if posixpath.splitext(name)[0].lower() == posixpath.join(folder.lower(), stem):
                return name
    return None
