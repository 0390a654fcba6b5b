"""Read the LaTeX statement of an ICPC package into a tree, and warn of what is not understood."""

from typing import Any

from judge.authoring.statement.latex_reader import LatexReader
from judge.authoring.statement.latex_syntax import (
    LatexParser,
    TexError,
    arguments_of,
    source_of_argument,
    without_comments,
)
from judge.authoring.statement.paragraphs import set_apart
from judge.authoring.statement.tree import Content, Element, TreeBuilder

_COMMAND_ARGUMENTS = {"problemname": "{", "illustration": "{{{"}


def read_latex(source: str, tree: TreeBuilder) -> None:
    reader = _IcpcReader(tree)
    try:
        blocks = reader.read(source)
    except TexError:
        reader.warn("judge cannot follow this LaTeX, so it shows the source")
        blocks = [Element("pre", [without_comments(source)], {"label": "tex"})]
    tree.add_finished(blocks)


class _IcpcReader(LatexReader):
    """Adds the commands that Kattis and BAPCtools define for statements."""

    def __init__(self, tree: TreeBuilder) -> None:
        super().__init__(LatexParser(_COMMAND_ARGUMENTS, {}))
        self._tree = tree

    def warn(self, message: str) -> None:
        self._tree.line = self.line
        self._tree.complain(message, is_fault=False)

    def command(self, node: Any) -> Content:
        name, arguments = node.macroname, arguments_of(node)
        match name:
            case "problemname":
                return [Element("h1", self.one_line(arguments))]
            case "illustration":
                _width, file, caption = arguments
                attributes = {"src": source_of_argument(file), "alt": self.parser.text_of(caption)}
                return [Element("p", [Element("img", [], attributes)])]
            case "nextsample" | "remainingsamples":  # They become the markers that Markdown has.
                return [Element("p", ["{{" + name + "}}"])]
        return super().command(node)

    def environment(self, node: Any) -> Content:
        if node.environmentname in ("Input", "Output", "Interaction"):
            return set_apart([Element("h2", [node.environmentname]), *self.content(node.nodelist)])
        return super().environment(node)

    def unknown_command(self, node: Any) -> Content:
        self.warn(f"\\{node.macroname} is not known, so it is shown as it is")
        return [node.latex_verbatim()]

    def unknown_environment(self, node: Any) -> Content:
        self.warn(f"the environment {node.environmentname} is not known, so only its text is shown")
        return self.container("div", node.nodelist)

    def report_colour(self, command: str) -> None:
        self.warn(f"the colour of \\{command} is not shown")
