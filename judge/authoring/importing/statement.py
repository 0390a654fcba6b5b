"""Write each statement as Markdown, with its pictures and the samples as it shows them."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from judge.authoring.importing.context import ImportContext
from judge.authoring.importing.markdown import markdown_of
from judge.authoring.importing.names import Names, safe_name, some_of
from judge.authoring.importing.polygon_latex import PolygonReader, starts_note
from judge.authoring.statement.latex_syntax import TexError
from judge.authoring.statement.pictures import MAX_PICTURE_BYTES
from judge.authoring.statement.tree import Content, Node
from judge.errors import UsageError
from judge.formats.cases import read_whole
from judge.formats.polygon.package import Package, Statement
from judge.formats.polygon.statement_files import StatementFiles
from judge.hashing import digest
from judge.model.program import MIB
from judge.text import legible, shorten

_CODES = """afrikaans:af arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn bosnian:bs
    bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl english:en
    estonian:et finnish:fi french:fr georgian:ka german:de greek:el hebrew:he hindi:hi
    hungarian:hu icelandic:is indonesian:id italian:it japanese:ja kazakh:kk korean:ko kyrgyz:ky
    latvian:lv lithuanian:lt macedonian:mk malay:ms mongolian:mn norwegian:no persian:fa polish:pl
    portuguese:pt romanian:ro russian:ru serbian:sr slovak:sk slovene:sl spanish:es swedish:sv
    tajik:tg thai:th turkish:tr turkmen:tk ukrainian:uk uzbek:uz vietnamese:vi"""
_COMMANDS = ("InputFile", "OutputFile", "Interaction", "Scoring", "Examples", "Note")
_HEADINGS = {
    "english": ("Input", "Output", "Interaction", "Scoring", "Examples", "Note"),
    "chinese": ("输入格式", "输出格式", "交互方式", "评分方式", "样例", "说明"),
    "russian": (
        *("Входные данные", "Выходные данные", "Протокол взаимодействия"),
        *("Система оценки", "Примеры", "Примечание"),
    ),
}
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def title_of(package: Package, language: str) -> str:
    title = package.titles.get(language) or next(iter(package.titles.values()), "")
    return legible(shorten(" ".join(title.split()), 200))


class StatementWriter:
    def __init__(self, bench: ImportContext, samples: Sequence[Path]) -> None:
        """`samples` are their inputs."""
        self._bench, self._samples = bench, samples
        self._picture_names = Names()
        self._pictures: dict[str, str] = {}
        """By the package's path."""
        self._by_content: dict[str, str] = {}

    def write_all(self) -> None:
        """English is the default; failing that, the first."""
        bench, names = self._bench, Names()
        codes = dict(pair.split(":") for pair in _CODES.split())
        name, has_written = "statement.md", False
        for statement in sorted(bench.package.statements, key=lambda s: s.language != "english"):
            language = safe_name(statement.language, "other").replace(".", "-")
            if has_written:
                name = names.for_file(f"statement.{codes.get(language, language)}.md")
            try:
                text = self._markdown(statement, name)
            except (TexError, UsageError) as error:
                why = str(error).removeprefix(f"{bench.files.path}: ")
                bench.notes.append(f"the statement in {language} is left out: {why}")
                continue
            (bench.folder / name).write_bytes(text.encode())
            has_written = True

    def _markdown(self, statement: Statement, name: str) -> str:
        """Return the text of the file `name`: title, sections, samples, and last the note."""
        files = StatementFiles(self._bench.files, statement)
        if not (sections := list(files.sections())):
            raise TexError("the package has no LaTeX of it")
        words = _HEADINGS.get(statement.language, _HEADINGS["english"])
        headings = dict(zip(_COMMANDS, words, strict=True))
        reader = PolygonReader(headings, lambda picture: self._picture(files, picture))
        blocks = [block for section in sections for block in reader.read(section)]
        examples = [Node("pre", [text]) for text in self._examples(files, name)]
        if examples or self._has_samples_to_show():
            samples: Content = [Node("h2", [headings["Examples"]])]
            if statement.language == "russian":  # The page does not know this heading for samples.
                samples.append(Node("p", ["{{remainingsamples}}"]))
            note = next((i for i, block in enumerate(blocks) if starts_note(block)), len(blocks))
            blocks[note:note] = [*samples, *examples]
        self._note_losses(reader, name)
        title = title_of(self._bench.package, statement.language) or self._bench.folder.name
        return markdown_of([Node("h1", [title]), *blocks]) + "\n"

    def _has_samples_to_show(self) -> bool:
        if self._bench.package.interactor:
            return any(path.with_suffix(".interaction").exists() for path in self._samples)
        return bool(self._samples)

    def _note_losses(self, reader: PolygonReader, name: str) -> None:
        notes = self._bench.notes
        if reader.unknown:
            notes.append(f"{name} lacks the LaTeX {', '.join(dict.fromkeys(reader.unknown))}")
        if reader.lost_pictures:
            why = f"absent, of a kind that no browser shows, or over {MAX_PICTURE_BYTES // MIB} MiB"
            notes.append(f"{name} lacks the pictures {some_of(reader.lost_pictures)}: {why}")

    def _picture(self, files: StatementFiles, name: str) -> str | None:
        """LaTeX adds the ending, and a PDF or EPS may have a twin that a browser shows."""
        stems = dict.fromkeys((name, name.rpartition(".")[0] or name))
        tried = [name] * name.lower().endswith(_PICTURE_ENDINGS)
        tried += (stem + ending for stem in stems for ending in _PICTURE_ENDINGS)
        try:
            path = next(filter(None, map(files.find, tried)), None)
            if path and path not in self._pictures:
                self._pictures[path] = self._saved(path)
        except UsageError:
            return None
        return self._pictures[path] if path else None

    def _saved(self, path: str) -> str:
        """Each language has its own copy of a picture, and here they share one."""
        content = self._bench.files.read(path, MAX_PICTURE_BYTES / MIB)
        if (key := digest([content])) not in self._by_content:
            name = f"pictures/{self._picture_names.for_file(path.rpartition('/')[2])}"
            (self._bench.folder / "pictures").mkdir(exist_ok=True)
            (self._bench.folder / name).write_bytes(content)
            self._by_content[key] = name
        return self._by_content[key]

    def _examples(self, files: StatementFiles, name: str) -> Iterator[str]:
        """The blocks for those that the statement shows otherwise than its sample's files are."""
        for index, path in enumerate(self._samples, 1):
            if not (shown := files.example(index)):
                continue
            if self._bench.package.interactor:
                if dialogue := _dialogue(*shown):
                    if not (transcript := path.with_suffix(".interaction")).exists():
                        transcript.write_bytes(dialogue.encode())
                    continue
            else:
                real = (read_whole(path).split(), read_whole(path.with_suffix(".ans")).split())
                if real == tuple(text.encode().split() for text in shown):
                    continue
                self._bench.notes.append(
                    f"{name} has its own text for sample {path.stem}, and shows the real one too"
                )
            yield from shown


def _dialogue(reads: str, writes: str) -> str | None:
    """Setters leave a line blank on one side while the other speaks. Otherwise no order shows."""
    lines = list(zip_longest(reads.split("\n"), writes.split("\n"), fillvalue=""))
    if any(read.strip() and written.strip() for read, written in lines):
        return None
    return "".join(f"<{r}\n" if r.strip() else f">{w}\n" for r, w in lines if (r + w).strip())
