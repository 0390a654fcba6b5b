"""What holds for each student, of `overrides.csv` and the review page together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.decisions import Adjustments
from judge.classroom.gradebook.entries import (
    ClassLeniency,
    Entry,
    Given,
    Setting,
    Settled,
    Wording,
    hand_in_version,
    source_version,
)
from judge.classroom.gradebook.records import (
    Adjustment,
    Comment,
    Dispute,
    Rulings,
    Student,
)
from judge.model.diagnosis import Place
from judge.text import shorten

_NOUNS = {"score": "score", "extension_days": "extension", "file": "file"}


def entries_by_student(
    book: Gradebook, entries: Iterable[Entry]
) -> tuple[dict[str, list[Entry]], list[Setting | Given]]:
    """Each student's, every `Given` followed by its wording; and those that fit nobody now."""
    entries = list(entries)
    keys, maxima = {student.key for student in book.students}, book.maxima
    wordings = {entry.number: entry for entry in entries if isinstance(entry, Wording)}
    own, strays = defaultdict[str, list[Entry]](list), []
    for entry in entries:
        if isinstance(entry, Wording | ClassLeniency) or entry.student is None:
            continue
        if entry.student not in keys or entry.problem not in maxima:
            strays += [] if isinstance(entry, Settled) else [entry]
        elif isinstance(entry, Given):
            own[entry.student] += (entry, wordings[entry.wording])
        else:
            own[entry.student].append(entry)
    return own, strays


def rulings_of(
    student: Student, adjustments: Adjustments, entries: Sequence[Entry], late: Collection[str]
) -> Rulings:
    """`late` has the problems on which there may be a penalty."""
    rows = adjustments.by_student.get(student.key, [])
    if not rows and not entries:
        return Rulings()
    settings = [entry for entry in entries if isinstance(entry, Setting)]
    disputes = [
        d for setting in settings if (d := _dispute(setting, rows, adjustments.unmade, late))
    ]
    disputed = {dispute.subject for dispute in disputes}
    agreed = [setting for setting in settings if setting.subject not in disputed]
    comments = (
        *(Comment(r.comment, r.adjust or 0, r.problem) for r in rows if r.comment or r.adjust),
        *_comments(student, entries),
    )
    return Rulings(
        adjustments=(
            *filter(None, (_unless_replaced(row, agreed) for row in rows)),
            *map(_as_adjustment, agreed),
        ),
        comments=comments,
        disputes=tuple(disputes),
        settled=frozenset(
            (entry.problem, entry.text)
            for entry in entries
            if isinstance(entry, Settled)
            and entry.hand_in == hand_in_version(student, entry.problem)
        ),
        checks=tuple(_outdated(student, agreed, comments)),
    )


def _as_adjustment(setting: Setting) -> Adjustment:
    value = setting.value
    return Adjustment(
        setting.student,
        setting.problem,
        float(value) if setting.kind == "score" else None,
        float(value) if setting.kind == "extension_days" else None,
        str(value) if setting.kind == "file" else None,
        setting.reason,
        keeps_lateness=setting.keeps_lateness,
        subject=setting.subject,
    )


def _unless_replaced(row: Adjustment, settings: Sequence[Setting]) -> Adjustment | None:
    replaced = {
        setting.kind: None
        for setting in settings
        if row.problem == setting.problem or (setting.kind == "score" and row.problem is None)
    }
    left = replace(row, **replaced)
    is_spent = (left.score, left.extension_days, left.file, left.adjust) == (None,) * 4
    return None if is_spent else left


def _dispute(
    setting: Setting, rows: Sequence[Adjustment], unmade: Mapping[str, str], late: Collection[str]
) -> Dispute | None:
    kind, problem = setting.kind, setting.problem
    rivals = [
        row
        for row in rows
        if getattr(row, kind) is not None
        and (row.problem == problem or None in (row.problem, problem))
    ]
    if kind == "score":  # the last counts: a member's own beats their team's
        rivals = list({row.problem: row for row in rivals}.values())
    values = ((row.problem, _value_in(row, setting, late)) for row in rivals)
    differing = [pair for pair in values if pair[1] not in (setting.value, *setting.overrules)]
    theirs, contested = tuple(dict.fromkeys(v for _, v in differing)), frozenset(dict(differing))
    if kind == "score" and contested - {problem}:
        problem = None
    if theirs:
        text = (
            f"overrides.csv and the review page disagree on the {_NOUNS[kind]}: "
            f"{', '.join(map(shown, theirs))} or {shown(setting.value)}"
        )
    elif trouble := unmade.get(setting.subject):
        text = f"the file chosen on the review page does not count: {trouble}"
    else:
        return None
    # An extension matters only where there is no score by hand; a disputed total, everywhere.
    return Dispute(
        setting.subject, problem, text, setting.value, theirs, kind == "score", contested
    )


def _value_in(row: Adjustment, setting: Setting, late: Collection[str]) -> float | str:
    """In words where the same number would not mean the same on the page."""
    value: float | str = getattr(row, setting.kind)
    is_score = setting.kind == "score"
    if row.problem and not setting.problem and (is_score or value != setting.value):
        return f"{value:g} for {row.problem}"
    if is_score and setting.problem and not row.problem:
        return f"a total of {value:g}"
    is_reduced = is_score and setting.keeps_lateness and setting.problem in late
    return f"{value:g} with no late penalty" if is_reduced else value


def shown(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _comments(student: Student, entries: Sequence[Entry]) -> Iterator[Comment]:
    wordings = {entry.number: entry for entry in entries if isinstance(entry, Wording)}
    counted = set()
    for given in (entry for entry in entries if isinstance(entry, Given)):
        wording, use = wordings[given.wording], (given.wording, given.problem)
        yield Comment(
            wording.text,
            0 if use in counted else wording.points,
            given.problem,
            place=Place(given.file, given.line, given.code) if given.line else None,
            is_outdated=given.source != source_version(student, given.problem, given.file),
            subject=given.subject,
            wording=wording.number,
        )
        counted.add(use)


def _outdated(
    student: Student, settings: Iterable[Setting], comments: Iterable[Comment]
) -> Iterator[str]:
    for setting in settings:
        if setting.kind == "score" and setting.hand_in != hand_in_version(student, setting.problem):
            scope = f"the score for {setting.problem}" if setting.problem else "the total"
            yield f"{scope} was set by hand for an earlier hand-in, and still counts"
        if setting.kind == "file" and setting.hand_in not in ("", student.uploads_digest):
            yield f"{setting.value} was chosen from an earlier hand-in, and still counts"
    for comment in comments:
        if comment.is_outdated:
            still = f", and its {comment.points:+g} still counts" * bool(comment.points)
            yield (
                f"{comment.problem}: the comment '{shorten(comment.text, 40)}' is on a file that "
                f"was since replaced{still}"
            )
