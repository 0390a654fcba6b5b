"""Read the LaTeX of a Polygon statement into a tree, and list what is not converted."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from judge.authoring.statement.latex_reader import LatexReader
from judge.authoring.statement.latex_syntax import (
    PARSER_ERRORS,
    LatexParser,
    arguments_of,
    is_group,
)
from judge.authoring.statement.paragraphs import paragraph_break, paragraphs, set_apart
from judge.authoring.statement.tree import Content, Element

_COMMAND_ARGUMENTS = {
    **dict.fromkeys(("t", "Section"), "{"),
    **dict.fromkeys(("epigraph", "exmp", "exmpfile", "def"), "{{"),
}
_ENVIRONMENT_ARGUMENTS = {"problem": "{{{{{"}
_SYNONYMS = {"Notes": "Note", "Explanation": "Note", "Explanations": "Note"}
_NOT_TEXT = ("def", "newcommand", "renewcommand", "input", "ref")
"""The unknown commands whose arguments are not meant to be shown."""
_SIGNS = {"~": "\xa0", "--": "–", "---": "—", "``": "“", "''": "”"}


class PolygonReader(LatexReader):
    """Adds the commands of Polygon's `olymp.sty`, and keeps to what Markdown can express."""

    def __init__(
        self, headings: Mapping[str, str], save_picture: Callable[[str], str | None]
    ) -> None:
        """`headings` has the heading of each command that starts a section, such as `InputFile`.

        `save_picture` returns the new address of a picture, or None if it cannot be saved.
        """
        super().__init__(LatexParser(_COMMAND_ARGUMENTS, _ENVIRONMENT_ARGUMENTS))
        self._headings, self._save_picture = headings, save_picture
        self._in_code = False
        self.unknown: list[str] = []
        """The commands and environments that were not converted."""
        self.lost_pictures: list[str] = []

    def read(self, tex: str) -> Content:
        return super().read(tex.replace("$$$", "$"))  # Codeforces triples TeX's dollars.

    def take_switched(self, rest: deque[Any]) -> list[Any]:
        r"""On Codeforces, `\bf{...}` styles only the text in its braces."""
        if rest and is_group(rest[0]):
            return [rest.popleft()]
        return super().take_switched(rest)

    def text(self, chars: str) -> Content:
        if not self._in_code:
            chars = chars.replace("<<", "«").replace(">>", "»")
        return super().text(chars)

    def special_signs(self, node: Any) -> str:
        signs: str = node.specials_chars
        if self._in_code:  # In code, `--` and doubled quotes stay as they are.
            return signs.replace("~", " ")
        return _SIGNS.get(signs, signs)

    def styled(self, tag: str, nodes: Sequence[Any]) -> Content:
        was_in_code = self._in_code
        self._in_code = was_in_code or tag == "code"
        try:
            return super().styled(tag, nodes)
        finally:
            self._in_code = was_in_code

    def formula(self, tex: str, *, is_display: bool) -> Content:
        content = super().formula(tex, is_display=is_display)
        return set_apart(content) if is_display else content

    def picture(self, name: str) -> Content:
        if address := self._save_picture(name):
            return super().picture(address)
        self.lost_pictures.append(name)
        return []

    def command(self, node: Any) -> Content:
        try:
            return self._command(node)
        except PARSER_ERRORS:
            self.unknown.append(f"\\{node.macroname}")
            return []

    def _command(self, node: Any) -> Content:
        name, arguments = _SYNONYMS.get(node.macroname, node.macroname), arguments_of(node)
        match name:
            case "Example" | "Examples" | "exmp" | "exmpfile":  # The samples come from files.
                return []
            case _ if name in self._headings:
                return [Element("h2", [self._headings[name]], {"section": name})]
            case "section" | "subsection" | "subsubsection" | "Section":
                return [Element("h3", self.one_line(arguments[-1:]))]
            case "t":
                return self.styled("code", arguments)
            case "\\" | "newline" | "linebreak":
                return [paragraph_break()]
            case "epigraph":
                text, author = self.content(arguments[:1]), self.content(arguments[1:])
                return [Element("blockquote", paragraphs([*text, paragraph_break(), *author]))]
        return super().command(node)

    def environment(self, node: Any) -> Content:
        if node.environmentname.rstrip("*") in ("problem", "example"):
            return self.container("div", node.nodelist)
        return super().environment(node)

    def container(self, tag: str, nodes: Sequence[Any]) -> Content:
        """Keep only the content of a container that Markdown lacks, such as `center`."""
        if tag == "blockquote":
            return super().container(tag, nodes)
        return set_apart(self.content(nodes))

    def unknown_command(self, node: Any) -> Content:
        name = node.macroname
        self.unknown.append(f"\\{name}")
        if name in _NOT_TEXT:
            return []
        return self.content(arguments_of(node)) if name.isalpha() else [name]

    def unknown_environment(self, node: Any) -> Content:
        name = node.environmentname.rstrip("*")
        self.unknown.append(f"\\begin{{{name}}}")
        return [] if name == "tikzpicture" else self.container("div", node.nodelist)

    def report_colour(self, command: str) -> None:
        self.unknown.append(f"\\{command}")


def starts_note(block: Element | str) -> bool:
    """True if the block is the heading of the note, which explains the samples."""
    return isinstance(block, Element) and block.attributes.get("section") == "Note"
