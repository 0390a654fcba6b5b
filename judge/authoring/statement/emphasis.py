"""Where stars and tildes mark a style, in the cases that CommonMark reads against the setter."""

import re

from markdown_it.rules_inline import StateInline, emphasis, strikethrough

_WITHOUT_SPACES = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
"""Chinese, Japanese and Korean, where no space need follow a style."""


def style_marks(state: StateInline, silent: bool) -> bool:
    """CommonMark's rules for a run of marks, with two changes.

    `**注意。**答案` is bold, though its end stands between punctuation and a letter. And one star
    within a word or number opens nothing, so that `n*m*2` keeps its stars.
    """
    start, known = state.pos, len(state.delimiters)
    if not (emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)):
        return False
    marks = state.src[start : state.pos]
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    neighbours = before + after
    for delimiter in state.delimiters[known:]:
        if marks.startswith(("**", "~~")) and _WITHOUT_SPACES.search(neighbours):
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        elif marks == "*" and neighbours.isascii() and neighbours.isalnum():
            delimiter.open = False
    return True
