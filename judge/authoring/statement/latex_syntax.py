"""Parse LaTeX with pylatexenc, and list the commands that all statements have in common."""

import contextlib
import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

STYLES = {
    "textbf": "strong",
    **dict.fromkeys(("textit", "textsl", "emph"), "em"),
    **dict.fromkeys(("texttt", "url"), "code"),
    **dict.fromkeys(("underline", "uline"), "u"),
    "sout": "del",
    "textsuperscript": "sup",
    "textsubscript": "sub",
}
"""The HTML tag for each command that styles its argument."""
_LAYOUT = """hline cline centering noindent indent label vspace hspace newpage smallskip medskip
    bigskip setlength rm sf sc normalfont tiny scriptsize footnotesize small normalsize large
    Large LARGE huge Huge hfill vfill clearpage pagebreak nopagebreak raggedright
    raggedleft toprule midrule bottomrule relax protect"""
LAYOUT = frozenset(_LAYOUT.split())
"""The commands that only affect layout, and can be dropped with their arguments."""
BOXES = ("text", "textrm", "textsf", "textsc", "textnormal", "mbox", "fbox", "centerline")
WRAPPERS = frozenset({*BOXES, "textcolor", "multicolumn", "multirow", "parbox"})
"""The commands whose last argument is the text to show."""
COLOURS = ("color", "textcolor")
SWITCHES = {
    **dict.fromkeys(("bf", "bfseries"), "strong"),
    **dict.fromkeys(("it", "em", "sl", "itshape"), "em"),
    **dict.fromkeys(("tt", "ttfamily"), "code"),
}
"""The HTML tag for each command that styles the rest of its group."""
PARSER_ERRORS = (latexwalker.LatexWalkerError, LookupError, TypeError, AttributeError, ValueError)
"""What pylatexenc raises for a command that lacks its arguments, even in its tolerant mode."""
_ARGUMENTS = {
    **dict.fromkeys(("uline", "sout", "textsuperscript", "textsubscript", "cline"), "{"),
    **dict.fromkeys(BOXES, "{"),
    "textcolor": "[{{",
    "multicolumn": "{{{",
    "multirow": "{{{",
    "parbox": "[{{",
    **dict.fromkeys(("caption", "footnote"), "[{"),
    "setlength": "{{",
    "paragraph": "*{",
}
"""The arguments of each command that pylatexenc does not know: `[` is optional, `{` required."""
_ENVIRONMENT_ARGUMENTS = {"wrapfigure": "[{{", "minipage": "[{", "subfigure": "[{"}
_ADDRESS = re.compile(r"\s*\{([^{}\n]*)\}")
_HIDDEN = (
    # The first group matches a URL or a % comment. It is kept, and no hidden text starts in it.
    r"(?s)(\\(?:url|href)\{[^{}\n]*\}|(?<!\\)%[^\n]*)"
    r"|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)|\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)"
)
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|"}


class TexError(Exception):
    """The LaTeX cannot be read. The message completes `the statement is left out: ...`."""


class _AddressFirst(macrospec.MacroStandardArgsParser):  # type: ignore[misc]
    """Reads arguments of which the first is a URL, where `%`, `$` and `~` are plain text."""

    def parse_args(self, w: Any, pos: int, parsing_state: Any = None) -> tuple[Any, int, int]:
        if not (found := _ADDRESS.match(w.s, pos)):
            raise ValueError("no address follows")
        address = w.make_node(
            latexwalker.LatexCharsNode,
            parsing_state=parsing_state,
            chars=re.sub(r"\\([%#&_$~])", r"\1", found[1]),
            pos=found.start(1),
            len=len(found[1]),
        )
        rest, start, length = super().parse_args(w, found.end(), parsing_state)
        arguments = macrospec.ParsedMacroArgs([address, *rest.argnlist], "{" + self.argspec)
        return arguments, pos, start + length - pos


class LatexParser:
    def __init__(self, macros: Mapping[str, str], environments: Mapping[str, str]) -> None:
        """Both maps describe the arguments of a dialect's additions, as `_ARGUMENTS` does."""
        self._symbols = latex2text.get_default_latex_context_db()
        signs = [latex2text.MacroTextSpec(*pair) for pair in _SIGNS.items()]
        self._symbols.add_context_category("signs", signs, prepend=True)
        self._plain = latex2text.LatexNodes2Text(self._symbols)
        self._context = latexwalker.get_default_latex_context_db()
        addresses = {"url": _AddressFirst(""), "href": _AddressFirst("{")}
        arguments = {**_ARGUMENTS, **addresses, **macros}
        environments = {**_ENVIRONMENT_ARGUMENTS, **environments}
        self._context.add_context_category(
            "statement",
            [macrospec.MacroSpec(*pair) for pair in arguments.items()],
            [macrospec.EnvironmentSpec(*pair) for pair in environments.items()],
            prepend=True,
        )

    @contextlib.contextmanager
    def parsed(self, tex: str) -> Iterator[list[Any]]:
        """Yield the nodes of `tex`, without its hidden text.

        Raise TexError if that cannot be parsed, or if the `with` block finds a broken node.
        """
        # The parser leaves only `verbatim` unparsed, so rename `lstlisting` to that.
        tex = re.sub(r"(\\(?:begin|end))\{lstlisting\}(\[[^\]\n]{0,200}\])?", r"\1{verbatim}", tex)
        tex = re.sub(_HIDDEN, lambda found: found[1] or "\n" * found[0].count("\n"), tex)
        logger, silence = logging.getLogger("pylatexenc"), logging.NullHandler()
        logger.addHandler(silence)  # Without a handler, pylatexenc warns on stderr.
        try:
            yield latexwalker.LatexWalker(tex, self._context).get_latex_nodes()[0]
        except RecursionError:
            raise TexError("its braces are nested too deeply") from None
        except PARSER_ERRORS:
            raise TexError("a command of its LaTeX lacks an argument or an end") from None
        finally:
            logger.removeHandler(silence)

    def sign_of(self, macro: Any) -> str | None:
        """Return the text of a command for a sign, a space or an accented letter, or else None.

        pylatexenc can turn many other commands into text too, but not accurately.
        """
        if macro.latex_verbatim() in ("\\^{}", "\\~{}"):  # an accent on nothing
            return str(macro.macroname)
        if macro.macroname in ("-", "/", "@", "!"):  # hints for hyphens and spacing
            return ""
        if macro.macroname in ("", "\n", "\t"):
            return " "
        if not self._symbols.get_macro_spec(macro.macroname):
            return None
        text = self.text_of(macro)
        if macro.macroname in ("TeX", "LaTeX"):
            return str(macro.macroname)
        has_arguments = any(getattr(macro.nodeargd, "argnlist", None) or ())
        is_accent = len(macro.macroname) == 1
        is_sign = len(text) == 1 or text.isspace() or text == "..."
        return text if text and (is_accent or (is_sign and not has_arguments)) else None

    def text_of(self, *nodes: Any) -> str:
        return str(self._plain.nodelist_to_text(nodes))


def formula_of(node: Any) -> str:
    """Return the TeX of a formula, without its delimiters."""
    opener, closer = node.delimiters
    return str(node.latex_verbatim().removeprefix(opener).removesuffix(closer))


def is_command(node: Any, *names: str) -> bool:
    return getattr(node, "macroname", None) in names


def is_group(node: Any) -> bool:
    return isinstance(node, latexwalker.LatexGroupNode)


def arguments_of(command: Any) -> list[Any]:
    """Return the arguments that a command was given. An absent optional one is left out."""
    return list(filter(None, getattr(command.nodeargd, "argnlist", None) or ()))


def source_of_argument(argument: Any) -> str:
    """Return an argument as it was written, without its braces."""
    return str(argument.latex_verbatim()).strip("{}").strip()


def without_comments(tex: str) -> str:
    return re.sub(r"(?<!\\)%.*", "", tex)
