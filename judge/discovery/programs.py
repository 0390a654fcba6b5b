"""From someone's files to every program that they could make. `run` and `grade` both come here."""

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
from judge.model.program import Language, Limits
from judge.sandbox import Runner
from judge.syntax.limits import MAX_PARSED_BYTES

_MAX_MOVED_FILES = 20
_BLANK = b" \t\r\n\f\v\0\xef\xbb\xbf\xfe\xff"  # in UTF-16 too, and with byte-order marks


class Discovery(Struct, frozen=True):
    """Files are named as they were given, except within a reading's source."""

    readings: tuple[Candidate, ...]
    guessed_encodings: Mapping[str, str]
    """For each source in an older encoding, which nothing states."""
    error: str | None = None
    """Why no compiler could help, if one was needed."""


def discover(
    files: Tree,
    toolchains: Toolchains,
    runner_for: Callable[[Language], Runner] | None,
    compile_seconds: float = 0,
) -> Discovery:
    """`runner_for` gives a place to compile in. Without it, nothing is run."""
    given = _real_names(files, toolchains)
    tree, guessed = {name: files[original] for name, original in given.items()}, dict[str, str]()
    sources: dict[str, list[str]] = {}
    for name, content in tree.items():
        if (language := toolchains.language_of(name, content)) and is_source_text(content):
            sources.setdefault(language, []).append(name)
            if not toolchains.family(language).decodes(content):
                encoding = encoding_of(content, IN_SOURCES)
                tree[name] = encoding.read(content).encode()
                guessed |= {given[name]: encoding.guess} if encoding.guess else {}
    all_sources = [name for names in sources.values() for name in names]
    for alias, name in _other_spellings(tree, all_sources).items():
        tree[alias], given[alias] = tree[name], given[name]

    def compiler(language: str) -> tuple[Language, Runner, float]:
        assert runner_for
        # A file that is compiled apart gets no head start, so a low limit could fail it unfairly.
        seconds = max(compile_seconds, Limits().compile_seconds)
        return (found := toolchains.language(language)), runner_for(found), seconds

    project = Project(tree, sources, compiler if runner_for else None)
    readings = [
        replace(reading, language=reading.language or language)
        for language in sources
        for reading in candidates_in(project, language, toolchains.family(language))
    ]
    data = [n for n in tree if "." in posixpath.basename(n) and not toolchains.language_of(n)]
    named = {name: named_in(tree[name], data) for name in all_sources}
    readings = [variant for reading in readings for variant in _with_data(reading, named)]
    readings += _misnamed(tree, sources, {name for r in readings for name in r.uses[1:]})
    return Discovery(tuple(_as_given(reading, given) for reading in readings), guessed)


def is_source_text(content: bytes) -> bool:
    return is_text(content) and bool(content.strip(_BLANK))


def resemblance(text: bytes) -> tuple[str, str] | None:
    """(language, extension), for UTF-8 that looks like a program whatever its name."""
    if len(text) > MAX_PARSED_BYTES:
        return None
    for language, extension, resembles in RECOGNISERS:
        if resembles(text):
            return language, extension
    return None


def _real_names(files: Tree, toolchains: Toolchains) -> dict[str, str]:
    """For each file as its author named it, what it came as: `util.py` for `util (1).PY.txt`."""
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
            given[name] = name  # `data-1.txt` may be its own name
        elif not is_free:  # it keeps its number, but a compiler goes by the extension
            root, extension = posixpath.splitext(without_txt(name))[0], posixpath.splitext(real)[1]
            options = (root + f" ({n})" * (n > 1) + extension for n in itertools.count(1))
            given[next(n for n in options if n == name or fits(n, (*files, *given)))] = name
    return given


def _other_spellings(tree: Tree, sources: Sequence[str]) -> dict[str, str]:
    """Windows and macOS find `UTIL.H` as `util.h`: for each such spelling in a source, its file."""
    others = [name for name in tree if name not in sources and "." in posixpath.basename(name)]
    code = b"\n".join(
        tree[name] for name in tree if others and (name in sources or name.endswith(HEADERS))
    )
    lowered, aliases = code.lower(), {}
    for name in others:
        folder, base = posixpath.split(name)
        wanted = base.encode()
        if wanted not in code and (at := lowered.find(wanted.lower())) >= 0:
            alias = posixpath.join(folder, code[at : at + len(wanted)].decode())
            if fits(alias, tree):
                aliases[alias] = name
    return aliases


def _with_data(reading: Candidate, data_of: Mapping[str, list[str]]) -> Iterator[Candidate]:
    """The reading with the data files that its sources name; then, to be safe, without them."""
    named = sorted({n for name in reading.uses for n in data_of.get(name, ())} - {*reading.uses})
    if not named or reading.is_fallback:
        yield reading
        return
    source = reading.source
    wrapping, files = reading.entry[: -len(source.entry)], dict(source.files)
    home = posixpath.dirname(source.entry)
    reading = replace(reading, data=tuple(named))
    for name in (name.removeprefix(wrapping) for name in named[:_MAX_MOVED_FILES]):
        # An editor starts a program in the project's top folder, not in its own.
        top = next(
            top for top in folders_above(source.entry) if name.startswith(f"{top}/") or not top
        )
        if fits(alias := posixpath.join(home, name.removeprefix(f"{top}/")), files):
            files[alias] = files[name]
    yield replace(reading, source=replace(source, files=tuple(files.items())))
    # Such as a program that reads input.txt where there is one, and else standard input.
    bare = tuple(file for file in source.files if wrapping + file[0] not in named)
    variation = f"{reading.variation} without {', '.join(named[:3])}".strip()
    yield replace(
        reading, source=replace(source, files=bare), variation=variation, is_fallback=True
    )


def _misnamed(
    tree: Tree, sources: Mapping[str, list[str]], helpers: set[str]
) -> Iterator[Candidate]:
    """Files that look like a program in another language than their extension says."""
    stated = {name: language for language, names in sources.items() for name in names}
    recognisable = {language for language, _, _ in RECOGNISERS}
    for name, content in tree.items():
        if name in helpers or (name in stated and stated[name] not in recognisable):
            continue
        if len(content) > MAX_PARSED_BYTES or not is_text(content):
            continue
        text = content if name in stated else as_utf8(content)  # a source is converted already
        if (found := resemblance(text)) and found[0] != stated.get(name):
            entry = posixpath.basename(name).partition(".")[0] + found[1]
            yield Candidate(
                source=source_of({entry: as_utf8(content)}, entry),
                uses=(name,),
                language=found[0],
                variation=f"as a {found[1]} file",
                is_fallback=True,
            )


def _as_given(reading: Candidate, given: Mapping[str, str]) -> Candidate:
    uses = tuple(dict.fromkeys(given[name] for name in reading.uses))
    return replace(
        reading,
        source=replace(reading.source, name=uses[0]),
        uses=uses,
        data=tuple(dict.fromkeys(given[name] for name in reading.data)),
        lacks=tuple(dict.fromkeys(given[name] for name in reading.lacks)),
    )
