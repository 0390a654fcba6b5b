"""Load a sample submission whose language or entry point is stated in `submissions.yaml`."""

import os
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.formats.registry import format_of
from judge.languages import Toolchains, UnknownLanguageError, read_source, with_constants
from judge.languages.sources import read_folder
from judge.model.problem import Problem, Start
from judge.model.program import Program, Source

_LANGUAGE_OF_ICPC_CODE = {"python3": "python", "python3numpy": "python", "pypy3": "pypy"}


def load_with_start(path: Path, start: Start, problem: Problem, toolchains: Toolchains) -> Program:
    language = _LANGUAGE_OF_ICPC_CODE.get(start.language, start.language)
    if language and language not in toolchains.settings:
        raise UnknownLanguageError(f"{path}: the language '{language}' is not set up here.")
    if path.is_dir() and (path / start.entry).is_file():
        source = Source(str(path), read_folder(path, follow_links=True), start.entry, True)
    else:
        source = read_source(path, toolchains.extensions, follow_links=True)
    if start.entry and start.entry != source.entry:
        source = _from_class(source, start.entry)
    source = with_constants(format_of(problem).tidy_source(source), problem.constants)
    return toolchains.program(source, language or None)


def _from_class(source: Source, entry: str) -> Source:
    names = [name for name, _ in source.files]
    if os.path.splitext(source.entry)[1] not in (".java", ".kt"):
        raise UsageError(f"its entrypoint {entry} is none of its files. {suggestion(entry, names)}")
    main = entry.rpartition(".")[2]
    file = next((name for name in names if Path(name).stem == main), source.entry)
    return replace(source, entry=file, main=main)
