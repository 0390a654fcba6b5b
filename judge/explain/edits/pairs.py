"""Two edits made into one."""

from collections.abc import Iterable, Iterator, Mapping

from judge.explain.edits.source import Edit, SourceFile

_MAX_GAP_BYTES = 4000
_ON_ONE_LINE, _APART = 0.3, 0.03
"""How likely a second mistake is, given the first."""
_REPEATED = 3
"""The same mistake is so much likelier than another."""


def joined(
    files: Mapping[str, SourceFile], one: Edit, other: Edit, factor: float = 1
) -> Edit | None:
    """None if they overlap, or lie far apart."""
    first, second = sorted((one, other), key=lambda edit: edit.start)
    if one.file != other.file or not 0 < second.start - first.end < _MAX_GAP_BYTES:
        return None
    new = first.new + files[one.file].text[first.end : second.start] + second.new
    weight = (
        factor * one.weight * other.weight * (_ON_ONE_LINE if one.line == other.line else _APART)
    )
    return Edit(one.file, first.start, second.end, new, one.line, weight, False, other.line)


def repeated(files: Mapping[str, SourceFile], edits: Iterable[Edit]) -> Iterator[Edit]:
    """Each edit with the same one at its next place; and at all its places on its line."""
    last: dict[tuple[str, bytes, bytes], Edit] = {}
    runs: dict[tuple[str, bytes, bytes], Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.start):
        key = edit.file, files[edit.file].text[edit.start : edit.end], edit.new
        earlier, run, last[key] = last.get(key), runs.pop(key, None), edit
        if earlier and (pair := joined(files, earlier, edit, _REPEATED / max(edit.weight, 0.5))):
            yield pair
            if run and earlier.line == edit.line:
                pair = joined(files, run, edit, 1 / (_ON_ONE_LINE * edit.weight))
                yield from filter(None, [pair])
            if pair and earlier.line == edit.line:
                runs[key] = pair
