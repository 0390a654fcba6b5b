"""Work out which of the journal's entries count for a student.

The rows of `overrides.csv` and the decisions from the review page are entries alike. An entry does
not count if its facts have changed, or if a row and the page disagree.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from judge.classroom.gradebook.basis import (
    change_since,
    hand_ins_seen,
    source_version,
    unseen_scores,
)
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import (
    Dismissal,
    Entry,
    Given,
    Personal,
    RowComment,
    RowValue,
    Setting,
    Wording,
)
from judge.classroom.gradebook.late_days import days_late
from judge.classroom.gradebook.phrases import (
    Change,
    ChangedFacts,
    Decided,
    Disagreement,
    JudgedScore,
    ScoreChange,
    UnjudgedChoice,
)
from judge.classroom.gradebook.records import Comment, Conflict, Outdated, Overrides, Student, Work
from judge.model.diagnosis import Place
from judge.report.as_json import points

Stray = Setting | Given | RowComment
"""A stray is a decision whose student, problem or hand-in is no longer there."""


def entries_by_student(
    book: Gradebook, entries: Iterable[Entry]
) -> tuple[dict[str, list[Entry]], list[Stray]]:
    """Return the entries of each student, and the entries that fit no student any more.

    In a student's list, every `Given` is followed by its `Wording`.
    """
    entries = list(entries)
    students, maxima = {student.key: student for student in book.students}, book.maxima
    wordings = _wordings(entries)
    own, strays = defaultdict[str, list[Entry]](list), list[Stray]()
    hand_ins = {key for student in book.students for key in student.hand_in_keys}
    for entry in entries:
        if not isinstance(entry, Personal):
            continue
        student = students.get(entry.student)
        if (
            not student
            or entry.problem not in maxima
            or _is_on_others_work(entry, student, hand_ins)
        ):
            if not isinstance(entry, Dismissal):
                strays.append(entry)
        elif isinstance(entry, Given):
            own[entry.student] += (entry, wordings[entry.wording])
        else:
            own[entry.student].append(entry)
    return own, strays


def _wordings(entries: Iterable[Entry]) -> dict[int, Wording]:
    return {entry.number: entry for entry in entries if isinstance(entry, Wording)}


def _is_on_others_work(entry: Personal, student: Student, hand_ins: Collection[str]) -> bool:
    """Return whether the entry is a comment on a hand-in that now belongs to another student."""
    if not isinstance(entry, Given | RowComment):
        return False
    return any(key in hand_ins and key not in student.hand_in_keys for key in hand_ins_seen(entry))


def overrides_of(
    student: Student, entries: Sequence[Entry], book: Gradebook, unjudged: Mapping[str, str]
) -> Overrides:
    """`unjudged` says, by subject, why the gradebook was not judged with a chosen file."""
    if not entries:
        return Overrides()
    wordings = _wordings(entries)
    personal = [entry for entry in entries if isinstance(entry, Personal)]
    current, changed = _by_change(student, personal, wordings, book)
    settings = [entry for entry in current if isinstance(entry, Setting)]
    conflicts = list(_conflicts(student, settings, book, unjudged))
    return Overrides(
        settings=_settings_that_count(settings, conflicts),
        comments=tuple(_comments(student, personal, wordings, book)),
        adjustments=tuple(e for e in current if isinstance(e, RowComment) and e.points),
        conflicts=tuple(conflicts),
        outdated=tuple(_outdated(student, changed, wordings)),
        set_aside=tuple(
            entry
            for entry in personal
            if entry.is_set_aside and isinstance(entry, Setting | RowComment)
        ),
        dismissed=frozenset((e.problem, e.flag) for e in current if isinstance(e, Dismissal)),
    )


def _by_change(
    student: Student, entries: Sequence[Personal], wordings: Mapping[int, Wording], book: Gradebook
) -> tuple[list[Personal], list[tuple[Personal, Change]]]:
    """Return the entries whose facts still hold, and those that a person must look at again."""
    current, changed = list[Personal](), list[tuple[Personal, Change]]()
    for entry in entries:
        if entry.is_set_aside:
            continue
        added = _points_of(entry, wordings)
        if not (change := change_since(entry, student, book, added)):
            current.append(entry)
        elif added or _can_move_grade(entry):
            changed.append((entry, change))
    return current, changed


def _points_of(entry: Personal, wordings: Mapping[int, Wording]) -> float:
    if isinstance(entry, Given):
        return wordings[entry.wording].points
    return entry.points if isinstance(entry, RowComment) else 0


def _can_move_grade(entry: Personal) -> bool:
    """Return whether the entry is a setting, or dismisses a flag that holds a grade back."""
    return isinstance(entry, Setting) or (
        isinstance(entry, Dismissal) and entry.problem is not None
    )


def _outdated(
    student: Student, changed: Sequence[tuple[Personal, Change]], wordings: Mapping[int, Wording]
) -> Iterator[Outdated]:
    for problem in dict.fromkeys(entry.problem for entry, _ in changed):
        entries = tuple(entry for entry, _ in changed if entry.problem == problem)
        changes = [change for entry, change in changed if entry.problem == problem]
        gravest = "files" if "files" in changes else changes[0]
        decisions = dict.fromkeys((_decided(entry, wordings), bool(entry.row)) for entry in entries)
        scores = tuple(_score_changes(entries[0], student))
        yield Outdated(problem, entries, ChangedFacts(gravest, tuple(decisions), scores))


def _decided(entry: Personal, wordings: Mapping[int, Wording]) -> Decided:
    if isinstance(entry, Dismissal):
        return Decided("dismissal")
    if isinstance(entry, Given):
        wording = wordings[entry.wording]
        return Decided("worded comment", wording.points, text=wording.text)
    return Decided.of(entry)


def _score_changes(entry: Personal, student: Student) -> Iterator[ScoreChange]:
    for problem, facts in (entry.basis or {}).items():
        work = student.work.get(problem, Work())
        then = _judged_score(facts.score, has_files=bool(facts.files))
        now = _judged_score(work.judged_score, has_files=bool(work.source or work.flags))
        yield ScoreChange(problem, then, now, tuple(unseen_scores(facts, work)))


def _judged_score(score: float | None, *, has_files: bool) -> JudgedScore:
    return JudgedScore(points(score) if has_files else None, has_files)


def _settings_that_count(
    settings: Sequence[Setting], conflicts: Iterable[Conflict]
) -> tuple[Setting, ...]:
    """Return the team's rows, then the student's own rows, and then the page's settings."""
    in_conflict = {conflict.setting.subject for conflict in conflicts}
    agreed = [setting for setting in settings if setting.subject not in in_conflict]
    from_page = [setting for setting in agreed if not setting.row]
    rows = [
        row
        for row in _rows_in_order(agreed)
        if not any(_replaces(setting, row) for setting in from_page)
    ]
    return (*rows, *from_page)


def _rows_in_order(settings: Iterable[Setting]) -> list[Setting]:
    rows = (setting for setting in settings if setting.row)
    return sorted(rows, key=lambda row: not row.is_for_team)


def _replaces(setting: Setting, row: Setting) -> bool:
    is_total = row.kind == "score" and row.problem is None
    return setting.kind == row.kind and (setting.problem == row.problem or is_total)


def _conflicts(
    student: Student, settings: Sequence[Setting], book: Gradebook, unjudged: Mapping[str, str]
) -> Iterator[Conflict]:
    rows, policy = _rows_in_order(settings), book.policy
    late = [
        name
        for name in student.work
        if policy.late_penalty and days_late(student, (), name, policy)
    ]
    for setting in settings:
        if not setting.row and (conflict := _disagreement(setting, rows, late)):
            yield conflict
        elif trouble := unjudged.get(setting.subject):
            reason = UnjudgedChoice(setting.kind, bool(setting.row), trouble)
            yield Conflict(setting, setting.problem, reason)


def _disagreement(
    setting: Setting, rows: Sequence[Setting], late: Collection[str]
) -> Conflict | None:
    """Compare a setting from the page with the rows. `late` has the problems with a penalty."""
    kind, problem = setting.kind, setting.problem
    rivals = [
        row
        for row in rows
        if row.kind == kind and (row.problem == problem or None in (row.problem, problem))
    ]
    if kind == "score":  # the last row counts, so a member's own row wins over the team's
        rivals = list({row.problem: row for row in rivals}.values())
    values = ((row.problem, _value_of(row, setting, late)) for row in rivals)
    differing = [pair for pair in values if pair[1] not in (setting.value, *setting.overrules)]
    if not differing:
        return None
    theirs, contested = tuple(dict.fromkeys(v for _, v in differing)), frozenset(dict(differing))
    if kind == "score" and contested - {problem}:
        problem = None
    return Conflict(setting, problem, Disagreement(kind, theirs, setting.value), contested)


def _value_of(row: Setting, setting: Setting, late: Collection[str]) -> float | str | RowValue:
    """Return the row's value, in a form that equals the setting's only if both mean the same."""
    value, is_score = row.value, setting.kind == "score"
    if row.problem and not setting.problem and (is_score or value != setting.value):
        return RowValue(float(value), problem=row.problem)
    if is_score and setting.problem and not row.problem:
        return RowValue(float(value), is_total=True)
    is_late = setting.problem in late if setting.problem else bool(late)
    if is_score and is_late and row.keeps_lateness not in (None, setting.keeps_lateness):
        return RowValue(float(value), keeps_lateness=row.keeps_lateness)
    return value


def _comments(
    student: Student, entries: Sequence[Personal], wordings: Mapping[int, Wording], book: Gradebook
) -> Iterator[Comment]:
    """Yield the comments. A comment's points count once for each problem, unless set aside."""
    for row in (entry for entry in entries if isinstance(entry, RowComment)):
        added = 0 if row.is_set_aside else row.points
        is_outdated = bool(row.problem and change_since(row, student, book))
        if row.text or added:
            yield Comment(row.text, added, row.problem, is_outdated=is_outdated)
    counted = set()
    for given in (entry for entry in entries if isinstance(entry, Given)):
        wording, use = wordings[given.wording], (given.wording, given.problem)
        yield Comment(
            wording.text,
            0 if given.is_set_aside or use in counted else wording.points,
            given.problem,
            place=Place(given.file, given.line, given.code) if given.line else None,
            is_outdated=given.source != source_version(student, given),
            subject=given.subject,
            wording=wording.number,
        )
        if not given.is_set_aside:
            counted.add(use)
