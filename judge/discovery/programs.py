"""Find every program that a student's files could make. Both `run` and `grade` start here.

The files are first given the names and the encoding with which they worked for the student.
"""

import itertools
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import IN_SOURCES, as_utf8, encoding_of, is_text
from judge.discovery.candidate import Candidate, Project, named_in, source_of
from judge.discovery.file_names import without_number
from judge.discovery.registry import RECOGNISERS, candidates_in
from judge.languages.file_trees import Tree, fits, folders_above, without_txt
from judge.languages.sources import HEADERS
from judge.languages.toolchains import Toolchains
from judge.model.program import Language, Limits, Source
from judge.sandbox import Runner
from judge.syntax.limits import MAX_PARSED_BYTES

_MAX_COPIED_FILES = 20
_BLANK = b" \t\r\n\f\v\0\xef\xbb\xbf\xfe\xff"  # in UTF-16 too, and with byte-order marks


class Discovery(Struct, frozen=True):
    """The candidate programs among a student's files.

    Files have the names under which they were handed in, except inside a candidate's `source`.
    """

    candidates: tuple[Candidate, ...]
    guessed_encodings: Mapping[str, str]
    """The encoding of each source for which it had to be guessed, by the file's name."""
    project: Project
    """The files under the names that their author meant, for a later search without a compiler."""
    given_names: Mapping[str, str]
    """The name under which each file of the `project` was handed in."""
    data_of: Mapping[str, list[str]]
    """The data files that each source of the `project` names."""
    error: str | None = None
    """The reason that a compiler, which discovery needed, could not be used."""


def discover(
    files: Tree,
    toolchains: Toolchains,
    runner_for: Callable[[Language], Runner] | None,
    compile_seconds: float = 0,
) -> Discovery:
    """Find the candidates. `runner_for` gives a runner to compile in; without it, nothing runs."""
    given = _real_names(files, toolchains)
    tree = {name: files[original] for name, original in given.items()}
    sources = _sources_by_language(tree, toolchains)
    guesses = _convert_to_utf8(tree, sources, toolchains)
    all_sources = list(itertools.chain(*sources.values()))
    for alias, name in _other_spellings(tree, all_sources).items():
        tree[alias], given[alias] = tree[name], given[name]

    def compiler(language: str) -> tuple[Language, Runner, float]:
        assert runner_for
        # A file that is compiled apart gets no precompiled header, so a low limit would be unfair.
        seconds = max(compile_seconds, Limits().compile_seconds)
        toolchain = toolchains.language(language)
        return toolchain, runner_for(toolchain), seconds

    project = Project(tree, sources, compiler if runner_for else None)
    data = [name for name in tree if _has_extension(name) and not toolchains.language_of(name)]
    data_of = {name: named_in(tree[name], data) for name in all_sources}
    candidates: list[Candidate] = []
    for language in sources:
        for found in candidates_in(project, language, toolchains.family(language)):
            candidates += _with_data(replace(found, language=found.language or language), data_of)
    candidates += _misnamed(project, _helpers_of(candidates))
    return Discovery(
        tuple(_as_given(candidate, given) for candidate in candidates),
        {given[name]: guess for name, guess in guesses.items()},
        replace(project, compiler=None),
        given,
        data_of,
    )


def completed(candidates: Sequence[Candidate], discovery: Discovery) -> list[Candidate]:
    """Give further candidates of the discovery's project their data files and their given names."""
    with_data = (one for found in candidates for one in _with_data(found, discovery.data_of))
    return [_as_given(candidate, discovery.given_names) for candidate in with_data]


def is_source_text(content: bytes) -> bool:
    return is_text(content) and bool(content.strip(_BLANK))


def resemblance(text: bytes) -> tuple[str, str] | None:
    """Return the language and extension of a program that this UTF-8 text looks like, if any."""
    if len(text) > MAX_PARSED_BYTES:
        return None
    for language, extension, resembles in RECOGNISERS:
        if resembles(text):
            return language, extension
    return None


def _sources_by_language(tree: Tree, toolchains: Toolchains) -> dict[str, list[str]]:
    sources: dict[str, list[str]] = {}
    for name, content in tree.items():
        if (language := toolchains.language_of(name, content)) and is_source_text(content):
            sources.setdefault(language, []).append(name)
    return sources


def _convert_to_utf8(
    tree: dict[str, bytes], sources: Mapping[str, list[str]], toolchains: Toolchains
) -> dict[str, str]:
    """Convert the sources in place. Return the encoding of each one for which it was a guess."""
    guesses = {}
    for language, names in sources.items():
        family = toolchains.family(language)
        for name in names:
            if not family.decodes(tree[name]):
                encoding = encoding_of(tree[name], IN_SOURCES)
                tree[name] = encoding.read(tree[name]).encode()
                if encoding.guess:
                    guesses[name] = encoding.guess
    return guesses


def _has_extension(name: str) -> bool:
    return "." in posixpath.basename(name)


def _helpers_of(candidates: Sequence[Candidate]) -> set[str]:
    return {name for candidate in candidates for name in candidate.uses[1:]}


def _real_names(files: Tree, toolchains: Toolchains) -> dict[str, str]:
    """Map the name that each file's author meant to the name under which it was handed in.

    For example, `util.py` may have come as `util (1).PY.txt`.
    """
    wanted = {}
    for name in files:
        root, extension = posixpath.splitext(without_number(name))
        known = extension if extension in toolchains.extensions else extension.lower()
        is_code = known in toolchains.extensions
        wanted[name] = root + known if is_code else without_number(name)
    claims, given = Counter(wanted.values()), dict[str, str]()
    for name, real in wanted.items():
        is_free = real == name or (claims[real] == 1 and fits(real, files))
        if is_free:
            given[real] = name
        if not toolchains.language_of(name):
            given[name] = name  # `data-1.txt` may be the name that the author meant
        elif not is_free:  # keep its number, but correct its extension for the compiler
            extension = posixpath.splitext(real)[1]
            given[_free_name(name, extension, (*files, *given))] = name
    return given


def _free_name(name: str, extension: str, taken: Sequence[str]) -> str:
    """Return the name with this extension, and with a number if another file is in the way."""
    root = posixpath.splitext(without_txt(name))[0]
    option, number = root + extension, 1
    while option != name and not fits(option, taken):
        number += 1
        option = f"{root} ({number}){extension}"
    return option


def _other_spellings(tree: Tree, sources: Sequence[str]) -> dict[str, str]:
    """Map each name that a source spells in another letter case to the file that it means.

    Windows and macOS find the file `UTIL.H` under the name `util.h`.
    """
    others = [name for name in tree if name not in sources and _has_extension(name)]
    if not others:
        return {}
    code = b"\n".join(tree[name] for name in tree if name in sources or name.endswith(HEADERS))
    lowered, aliases = code.lower(), {}
    for name in others:
        folder, base = posixpath.split(name)
        wanted = base.encode()
        if wanted not in code and (at := lowered.find(wanted.lower())) >= 0:
            alias = posixpath.join(folder, code[at : at + len(wanted)].decode())
            if fits(alias, tree):
                aliases[alias] = name
    return aliases


def _with_data(candidate: Candidate, data_of: Mapping[str, list[str]]) -> Iterator[Candidate]:
    """Yield the candidate with the data files that its sources name, then a fallback without them.

    The fallback is for a program that reads `input.txt` if that exists, and otherwise reads stdin.
    """
    mentioned = {file for name in candidate.uses for file in data_of.get(name, ())}
    data = sorted(mentioned - set(candidate.uses))
    if not data or candidate.is_fallback:
        yield candidate
        return
    candidate, source = replace(candidate, data=tuple(data)), candidate.source
    enclosing_folders = candidate.entry[: -len(source.entry)]
    inner_names = [name.removeprefix(enclosing_folders) for name in data]
    yield replace(candidate, source=_with_copies(source, inner_names[:_MAX_COPIED_FILES]))
    other_files = tuple(file for file in source.files if file[0] not in inner_names)
    yield replace(
        candidate,
        source=replace(source, files=other_files),
        variation=f"{candidate.variation} without {', '.join(data[:3])}".strip(),
        is_fallback=True,
    )


def _with_copies(source: Source, data: Sequence[str]) -> Source:
    """Copy data files into the entry's folder, where judge starts the program.

    The student's editor may have started it in a higher folder, so its paths are relative to that.
    """
    files, home = dict(source.files), posixpath.dirname(source.entry)
    for name in data:
        above = folders_above(source.entry)
        shared = next(folder for folder in above if name.startswith(f"{folder}/") or not folder)
        copy = posixpath.join(home, name.removeprefix(f"{shared}/"))
        if fits(copy, files):
            files[copy] = files[name]
    return replace(source, files=tuple(files.items()))


def _misnamed(project: Project, helpers: set[str]) -> Iterator[Candidate]:
    """Yield a fallback for each file that looks like another language than its extension says."""
    tree, sources = project.tree, project.sources
    stated = {name: language for language, names in sources.items() for name in names}
    recognisable = {language for language, _, _ in RECOGNISERS}
    for name, content in tree.items():
        if name in helpers or (name in stated and stated[name] not in recognisable):
            continue
        if len(content) > MAX_PARSED_BYTES or not is_text(content):
            continue
        text = content if name in stated else as_utf8(content)  # a source is converted already
        if not (found := resemblance(text)):
            continue
        language, extension = found
        if language != stated.get(name):
            entry = posixpath.basename(name).partition(".")[0] + extension
            yield Candidate(
                source=source_of({entry: as_utf8(content)}, entry),
                uses=(name,),
                language=language,
                variation=f"as a {extension} file",
                is_fallback=True,
            )


def _as_given(candidate: Candidate, given: Mapping[str, str]) -> Candidate:
    """Return the candidate with its files named as they were handed in."""
    uses = tuple(dict.fromkeys(given[name] for name in candidate.uses))
    return replace(
        candidate,
        source=replace(candidate.source, name=uses[0]),
        uses=uses,
        data=tuple(dict.fromkeys(given[name] for name in candidate.data)),
        lacks=tuple(dict.fromkeys(given[name] for name in candidate.lacks)),
    )
