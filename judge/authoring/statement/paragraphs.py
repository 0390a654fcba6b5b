"""Arrange the content of a LaTeX text into paragraphs.

LaTeX can end a paragraph anywhere, even within a style. So the reader first leaves a mark at each
such place, and these functions then turn the marked content into well nested elements.
"""

from itertools import groupby

from judge.authoring.statement.tree import BLOCKS, HEADINGS, Content, Element

_BREAK = "paragraph-break"
"""The tag of a mark between two paragraphs. No such mark is left in a finished tree."""


def paragraph_break() -> Element:
    return Element(_BREAK)


def set_apart(content: Content) -> Content:
    """Return the content with a paragraph's end before and after it."""
    return [paragraph_break(), *content, paragraph_break()]


def paragraphs(content: Content) -> Content:
    """Return the content as blocks, with each run of text between them in a `p`."""
    blocks: Content = []
    for is_block, group in groupby(content, _is_block):
        run = list(group)
        if is_block:
            blocks += [block for block in run if not _is_break(block)]
        elif not _is_blank(run):
            blocks.append(Element("p", run))
    return blocks


def without_breaks(content: Content) -> Content:
    """Return the content with a space in place of each mark between paragraphs."""
    return [" " if _is_break(part) else part for part in content]


def compact(content: Content) -> Content:
    """Return the content of an item or a cell. A paragraph needs no `p` if it is the only one."""
    blocks = paragraphs(content)
    if sum(_has_tag(block, "p") for block in blocks) > 1:
        return blocks
    return [part for part in content if not _is_break(part)]


def in_style(tag: str, content: Content) -> Content:
    """Put each run of text into a `tag` of its own, because a style cannot hold blocks."""
    has_blocks = any(map(_is_block, content))
    styled: Content = []
    for is_block, group in groupby(content, _is_block):
        run = list(group)
        if is_block:
            for block in run:
                if isinstance(block, Element) and _takes_style(block):
                    block.children = in_style(tag, block.children)
            styled += run
        elif has_blocks and _is_blank(run):
            styled += run
        else:
            styled.append(Element(tag, run))
    return styled


def _takes_style(block: Element) -> bool:
    return block.tag not in ("pre", *HEADINGS) and not _is_blank(block.children)


def _has_tag(part: Element | str, tag: str) -> bool:
    return isinstance(part, Element) and part.tag == tag


def _is_break(part: Element | str) -> bool:
    return _has_tag(part, _BREAK)


def _is_block(part: Element | str) -> bool:
    return isinstance(part, Element) and (part.tag in BLOCKS or part.tag == _BREAK)


def _is_blank(run: Content) -> bool:
    return all(isinstance(part, str) and not part.strip() for part in run)
