"""Add the problem's samples to a statement's tree, and check those that the setter pasted in."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from judge.authoring.statement.tree import HEADINGS, Content, Element, Flaw
from judge.authoring.statement.wording import StatementWording, search_rule
from judge.formats.cases import SAMPLE, data_folder, is_binary, read_data
from judge.model.problem import Case, CaseFile, Problem
from judge.shell import command_line
from judge.text import natural_key

MAX_SAMPLE_BYTES = 1 << 20
_MAX_ADDED_BYTES = 16 << 10
_Words = tuple[tuple[str, ...], ...]
"""The words of each line of a text."""
_SIDES = ("input", "output")
_HEADING = re.compile(r"(?i)(samples?|examples?|(输入输出)?(样例|示例))\W*")
_NEXT, _REMAINING = "{{nextsample}}", "{{remainingsamples}}"
"""The markers with which an ICPC statement places its samples."""


class _Sample(Struct, frozen=True):
    number: int
    texts: dict[str, str]
    """The text of each file, by its label: `input` and `output`, or `interaction`."""
    files: dict[str, Path]
    case: Case | None = None
    """The case, if it has more than an input and an output."""


def interactions_of(problem: Problem) -> list[Path]:
    """Return the samples' `.interaction` files. In ICPC, they need no matching case."""
    found = (data_folder(problem.folder) / SAMPLE).rglob("*.interaction")
    kept = (path for path in found if not path.name.startswith("."))
    return sorted(kept, key=lambda path: natural_key(path.as_posix()))


def belongs_to_problem(path: Path, problem: Problem) -> bool:
    """True if the file is in the problem's folder, or is a link to a file with the same ending.

    Courses share files through links, but a link in a stranger's problem must not make judge show
    an unrelated file, such as the user's private key.
    """
    real = path.resolve()
    is_alike = real.suffix.lower() == path.suffix.lower()
    return real.is_file() and (is_alike or real.is_relative_to(problem.folder.resolve()))


def place_samples(root: Element, problem: Problem, wording: StatementWording) -> list[Flaw]:
    """Add each sample that the statement does not show yet, and return the samples' flaws."""
    samples = list(_samples(problem))
    blocks = list(root.find("pre"))
    flaws = list(_check_dialogues(samples) if problem.interactive else _compare(blocks, samples))
    pasted = {_tidy(block.text) for block in blocks}
    missing = [
        list(_sample_blocks(sample, problem, wording, is_numbered=len(samples) > 1))
        for sample in samples
        if not _is_pasted(sample, pasted)
    ]
    children = _fill_markers(root.children, missing)
    if missing:
        place = _place_for_samples(children, after_others=len(missing) < len(samples))
        if place is None:
            children.append(
                Element("h2", [wording.samples if len(samples) > 1 else wording.sample])
            )
            place = len(children)
        children[place:place] = chain.from_iterable(missing)
    root.children = list(_paired(children))
    return flaws


def _is_pasted(sample: _Sample, pasted: set[_Words]) -> bool:
    texts = [words for words in map(_tidy, sample.texts.values()) if words]
    return bool(texts) and not sample.case and pasted.issuperset(texts)


def _fill_markers(children: Content, missing: list[list[Element]]) -> Content:
    """Replace each marker with the samples that it asks for, and take those out of `missing`."""
    filled: Content = []
    for child in children:
        marker = child.text.strip() if isinstance(child, Element) else ""
        if marker in (_NEXT, _REMAINING):
            count = 1 if marker == _NEXT else len(missing)
            filled += chain.from_iterable(missing[:count])
            del missing[:count]
        else:
            filled.append(child)
    return filled


def _place_for_samples(children: Content, *, after_others: bool) -> int | None:
    """Return the index at which to add samples, or None if there is no heading for them."""
    headings = [index for index, child in enumerate(children) if _is_sample_heading(child)]
    if not headings:
        return None
    others = [index for index, child in enumerate(children) if after_others and _side(child)]
    return max([headings[0], *others]) + 1


def _samples(problem: Problem) -> Iterator[_Sample]:
    if problem.interactive:  # The input and the answer are only for the interactor.
        for number, path in enumerate(interactions_of(problem), 1):
            if belongs_to_problem(path, problem):
                yield _Sample(number, {"interaction": _head(path)}, {"interaction": path})
        return
    cases = (case for group in problem.groups if group.is_sample for case in group.cases)
    for number, case in enumerate((case for case in cases if not case.test), 1):
        if not all(belongs_to_problem(path, problem) for path in case.paths):
            continue
        files = {"input": case.input, "output": case.answer}
        has_own_search = case.comparison and case.comparison.is_search
        texts = {label: _head(path) for label, path in files.items()}
        if not case.is_plain:
            texts = {label: text for label, text in texts.items() if text}
        yield _Sample(number, texts, files, case if has_own_search or not case.is_plain else None)


def _head(path: Path) -> str:
    """Return the file's text, or its start if it is very long."""
    content = b""
    for chunk in read_data(path):
        if len(content := content + chunk) > MAX_SAMPLE_BYTES:
            break
    return content.decode(errors="surrogateescape")


def _check_dialogues(samples: list[_Sample]) -> Iterator[Flaw]:
    for sample in samples:
        for number, line in enumerate(sample.texts["interaction"].splitlines(), 1):
            if line.strip() and not line.startswith(("<", ">", "---")):
                yield Flaw(
                    0,
                    f"line {number} of {sample.files['interaction'].name} must start with < for "
                    "what the submission reads, or > for what it writes",
                )
                break


def _compare(blocks: list[Element], samples: list[_Sample]) -> Iterator[Flaw]:
    """Yield a flaw for each pasted input or output that does not match the samples.

    A block that differs from its sample only in spacing gets the sample's exact text.
    """
    real = {(side, _tidy(text)): text for s in samples for side, text in s.texts.items()}
    pairs = {tuple(_tidy(text) for text in sample.texts.values()) for sample in samples}
    given = None
    for block in filter(_side, blocks):
        side, shown = _side(block), _tidy(block.text)
        if (side, shown) not in real:
            yield Flaw(block.line, f"it shows an {side} that no sample file has")
            given = None
            continue
        block.children = [real[side, shown]]
        if side == "output" and given is not None and (given, shown) not in pairs:
            yield Flaw(block.line, "this output belongs to another sample's input")
        is_first_of_pair = side == "input" and given is None
        given = shown if is_first_of_pair else None


def _sample_blocks(
    sample: _Sample, problem: Problem, wording: StatementWording, *, is_numbered: bool
) -> Iterator[Element]:
    if is_numbered:
        yield Element("h3", [f"{wording.sample} {sample.number}"])
    case = sample.case
    if case and case.arguments:
        words = Element("code", [command_line(case.arguments)])
        yield Element("p", [f"{wording.arguments} ", words])
    yield from _file_blocks(case.files if case else (), wording.given_file)
    too_long = []
    for label, text in sample.texts.items():
        path = sample.files[label]
        if len(text) > _MAX_ADDED_BYTES and path.is_relative_to(problem.folder):
            too_long.append(path.relative_to(problem.folder).as_posix())
        yield Element("pre", [_start_of(text)], {"label": label})
    yield from (Element("p", [wording.whole_file.format(name)]) for name in too_long)
    if case:
        yield from _expectations(case, wording)


def _expectations(case: Case, wording: StatementWording) -> Iterator[Element]:
    """Yield what a sample expects besides its output."""
    if rule := search_rule(case.comparison, wording):
        yield Element("p", [rule])
    yield from _file_blocks(case.output_files, wording.written_file)
    if case.exit_code == "nonzero":
        yield Element("p", [wording.failing_exit])
    elif isinstance(case.exit_code, int):
        yield Element("p", [wording.exit_code.format(case.exit_code)])


def _file_blocks(files: Sequence[CaseFile], caption: str) -> Iterator[Element]:
    for file in files:
        yield Element("p", [caption.format(file.name)])
        text = _head(file.content)
        text = "…\n" if is_binary(text.encode(errors="surrogateescape")) else _start_of(text)
        yield Element("pre", [text], {"label": ""})


def _start_of(text: str) -> str:
    if len(text) <= _MAX_ADDED_BYTES:
        return text
    head = text[:1000].rpartition("\n")[0] or text[:1000]
    return f"{head}\n…\n"


def _paired(children: Content) -> Iterator[Element | str]:
    """Put each input and the output after it into one element, to be shown side by side."""
    index = 0
    while index < len(children):
        pair = children[index : index + 2]
        if tuple(map(_side, pair)) == _SIDES:
            yield Element("div", pair, {"class": "sample"})
            index += 2
        else:
            yield children[index]
            index += 1


def _side(child: Element | str) -> str:
    """Return `input` or `output` for a block with that label, and an empty text for any other."""
    label = child.attributes.get("label", "") if isinstance(child, Element) else ""
    return label if label in _SIDES else ""


def _is_sample_heading(child: Element | str) -> bool:
    return (
        isinstance(child, Element)
        and child.tag in HEADINGS[1:]
        and bool(_HEADING.fullmatch(child.text))
    )


def _tidy(text: str) -> _Words:
    return tuple(tuple(line.split()) for line in text.strip().splitlines())
