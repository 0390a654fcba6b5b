"""Read a Markdown statement, and the harmless HTML within it, into a tree."""

import re
from html.parser import HTMLParser

from markdown_it.token import Token

from judge.authoring.statement.comments import without_comments
from judge.authoring.statement.markdown_syntax import parser, with_bars_escaped
from judge.authoring.statement.tree import BLOCKS, EMPTY, INLINES, Element, TreeBuilder, formula

_ACTIVE = ("script", "style", "iframe", "object", "embed", "svg", "video", "audio", "form", "link")
_ATTRIBUTES = ("href", "src", "alt", "width", "height", "align", "colspan", "rowspan", "start")


def read_markdown(source: str, tree: TreeBuilder) -> None:
    public = without_comments(source)
    if public.unclosed_line:
        tree.line = public.unclosed_line
        tree.complain("this comment hides all that follows it. End it with -->")
    for line in public.unclear_lines:
        tree.line = line
        tree.complain(
            "this --> follows the end of a private note, so all between them is hidden too. "
            "Write an arrow as -> or →"
        )
    _MarkdownReader(tree, public.lines).read(_tokens(public.text))


def _tokens(text: str) -> list[Token]:
    """Parse the text, and parse it again if bars in the formulas of a table had to be escaped."""
    markdown, lines = parser(), text.split("\n")
    tokens = markdown.parse(text)
    spans = (t.map for t in tokens if t.type in ("table_open", "paragraph_open") and t.map)
    for first, end in spans:
        is_table = end - first > 1 and re.fullmatch(r"[-:| >]+", lines[first + 1])
        if is_table:
            lines[first:end] = map(with_bars_escaped, lines[first:end])
    escaped = "\n".join(lines)
    return tokens if escaped == text else markdown.parse(escaped)


class _MarkdownReader(HTMLParser):
    """Adds Markdown's tokens to a tree. As an HTML parser, it also reads the HTML among them."""

    def __init__(self, tree: TreeBuilder, lines: list[int]) -> None:
        super().__init__()
        self._tree, self._lines, self._index = tree, lines, 0
        self._closed: set[str] = set()
        """The tags that have an end tag in the present block."""
        self._is_hidden = False

    def read(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.map:
                self._index = token.map[0]
                self._closed = set(re.findall(r"</(\w+)", token.content.lower()))
            self._tree.line = self._lines[min(self._index, len(self._lines) - 1)]
            self._take(token)
            if token.type != "inline":
                self._index += token.content.count("\n")
            if token.type in ("softbreak", "hardbreak"):
                self._index += 1

    def _take(self, token: Token) -> None:
        tree = self._tree
        match token.type:
            case "inline":
                self.read(token.children or [])
            case "text":
                tree.add(token.content)
            case "softbreak":
                tree.add("\n")
            case "code_inline":
                tree.add(Element("code", [token.content]))
            case "formula":
                tree.add(formula(token.content, is_display=token.meta["is_display"]))
            case "fence" if token.info.strip() == "math":
                tree.add(formula(token.content, is_display=True))
            case "fence" | "code_block":
                label = re.split(r"\W", token.info.strip())[0]
                tree.add(Element("pre", [token.content], {"label": label}))
            case "image" if "undefined" in token.meta:
                label = token.meta["undefined"]
                tree.complain(f"the picture [{label}] is not defined. Add a line [{label}]: FILE")
                tree.add(f"![{label}]")
            case "image":
                tree.start("img", _kept(token) | {"alt": token.content})
            case "html_inline" | "html_block":
                self.feed(token.content)
                self.close()
                self.reset()
                self._is_hidden = False
            case "tr_open" if "has_extra_cells" in token.meta:
                tree.complain(
                    "this row has more cells than the table's head, and the last are left out. "
                    r"Write a | within a cell as \|"
                )
                tree.start("tr")
            case _:
                self._take_structure(token)

    def _take_structure(self, token: Token) -> None:
        """Take a token that marks a footnote, or that only opens or closes an element."""
        tree = self._tree
        match token.type:
            case "footnote_ref":
                tree.add(Element("sup", [f"[{token.meta['id'] + 1}]"]))
            case "footnote_block_open":
                tree.start("hr")
                tree.start("ol")
            case "footnote_open":
                tree.start("li")
            case "footnote_close":
                tree.end("li")
            case "footnote_block_close":
                tree.end("ol")
            case _ if token.tag and not token.hidden:
                if token.nesting < 0:
                    tree.end(token.tag)
                else:
                    tree.start(token.tag, _kept(token))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # These are text: `vector<int>`, `a<b and c>d`, and the placeholders in `print <a> <b>`.
        is_markup = tag in BLOCKS | EMPTY or (tag in INLINES and tag in self._closed)
        if is_markup:
            given = {name: value for name, value in attrs if value}
            self._tree.start(tag, _allowed(given))
            return
        if tag in _ACTIVE and (attrs or tag in self._closed):
            self._tree.complain(f"<{tag}> has no effect in a statement", is_fault=False)
            self._is_hidden = tag in self.CDATA_CONTENT_ELEMENTS
        if not self._is_hidden:
            self._tree.add(self.get_starttag_text() or "")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        if tag in BLOCKS | INLINES:
            self._tree.end(tag)
        elif tag not in self.CDATA_CONTENT_ELEMENTS:
            self._tree.add(f"</{tag}>")
        self._is_hidden = False

    def handle_data(self, data: str) -> None:
        if not self._is_hidden:
            self._tree.add(data)

    def parse_html_declaration(self, start: int) -> int:
        """Take `<!` as text, because Python's own parsing of `<![` can fail an assertion."""
        self.handle_data("<!")
        return start + 2

    def handle_pi(self, data: str) -> None:
        self.handle_data(f"<?{data}>")


def _kept(token: Token) -> dict[str, str]:
    """Return the token's attributes that a statement may have."""
    return _allowed({name: str(value) for name, value in token.attrs.items() if value != ""})


def _allowed(given: dict[str, str]) -> dict[str, str]:
    """Keep the attributes that a statement may have, and take alignment and width from `style`."""
    styles = dict(
        re.findall(r"(?<![\w-])(?:text-)?(align|width): *([\w%]+)", given.get("style", ""))
    )
    return {name: value for name, value in (styles | given).items() if name in _ATTRIBUTES}
