"""Word the summary that `judge grade` prints in the terminal."""

import statistics
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.classroom.assignment import ASSIGNMENT_FILE
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.changes import GradeChange
from judge.classroom.gradebook.overrides_csv import OVERRIDES_FILE
from judge.classroom.gradebook.records import Grade, Student
from judge.classroom.gradebook.scores import Scored
from judge.classroom.output.clusters import Cluster, failure_clusters
from judge.classroom.output.concerns import Concern, concerns
from judge.classroom.output.questions import (
    Question,
    of_unknown_lateness,
    questions_of,
    waits_only_for_class,
)
from judge.classroom.output.returning import return_steps
from judge.report.as_json import points
from judge.report.style import columns
from judge.report.terminal import join_sections
from judge.shell import quoted
from judge.text import counted, legible, shorten

_MAX_LINES, _MAX_CHANGES, _MAX_NAMED = 10, 40, 8


def matching_report(book: Gradebook, grades: Sequence[Grade]) -> str:
    """Return the summary of `--dry-run`: whose each file is, and what will need a person."""
    from tabulate import tabulate

    rows = [
        [legible(cell) for cell in (note.student or "", note.path, note.fate, note.reason)]
        for note in book.files
    ]
    statuses = Counter(note.fate for note in book.files)
    flags = [f"{_who(grade.student)}: {one.sentence}" for grade in grades for one in grade.flags]
    checks = [f"{_who(g.student)}: {one.sentence}" for g in grades for one in g.student.checks]
    missing = [_who(grade.student) for grade in grades if not grade.student.handed_in]
    return join_sections(
        [
            [tabulate(rows, ("student", "file", "", "problem or reason"), disable_numparse=True)],
            _list("Needs a person", flags, len(flags)),
            _list("Worth a look", checks, len(checks)),
            _list("Missing", missing, len(missing)),
            [
                f"{book.layout}: {counted(len(grades) - len(missing), 'student')}. "
                f"Files: {statuses['graded']} to grade, {statuses['ignored']} ignored, "
                f"{statuses['flagged']} flagged. Nothing was run or written.",
                "Once scores are known, more may need a person.",
            ],
        ]
    )


def grading_report(scored: Scored, changes: Sequence[GradeChange], out: Path) -> str:
    """Return the summary that is printed after a class is graded."""
    grades, found = scored.grades, concerns(scored)
    ungraded = sum(grade.status in ("flagged", "judge error") for grade in grades)
    worth_a_look = [_concern_line(concern) for concern in found if not concern.withholds_grade]
    missing = [_who(grade.student) for grade in grades if grade.status == "missing"]
    next_steps = [
        f"Open {out / 'report.html'}. Beside it: grades.csv, grades.xlsx, results.json, feedback/.",
        f"To decide what needs a person, and to comment: judge review {quoted(out)}",
        f"Or edit {out / OVERRIDES_FILE}, and then: judge regrade {quoted(out)}",
        *_advice_on_editing(scored, out),
    ]
    return join_sections(
        [
            list(_figures(scored)),
            columns(list(_verdict_counts(scored)), "<<"),
            _list("Needs a person", _open_questions(scored, found), _MAX_LINES, count=ungraded),
            _list("Worth a look", worth_a_look, _MAX_LINES),
            _list("Missing", missing, 5),
            _list("Common failures", list(map(_cluster_line, failure_clusters(scored.book))), 5),
            _list("Grades that moved", _change_lines(grades, changes), _MAX_CHANGES),
            list(map(legible, next_steps)),
            list(map(legible, _upload_lines(scored, out))),
        ]
    )


def _figures(scored: Scored) -> Iterator[str]:
    book, grades = scored.book, scored.grades
    statuses = Counter(grade.status for grade in grades)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    yield f"{counted(len(grades), 'student')} ({book.layout}): {counts}"
    yield f"{counted(book.executed, 'case')} run, {book.reused:,} reused."
    if totals := [grade.total for grade in grades if grade.total is not None]:
        middle, mean = points(statistics.median(totals)), points(statistics.fmean(totals))
        yield f"Out of {points(book.max_total)}: median {middle}, mean {mean}."
    if book.suspects:
        yield _suspects_line(book)


def _suspects_line(book: Gradebook) -> str:
    found = [suspects for suspects in book.suspects.values() if suspects]
    sure = sum(suspects.is_confident for suspects in found)
    line = f"Suspect lines: strong evidence for {sure} of {counted(len(found), 'program')}."
    if left := len(book.suspects) - len(found):
        line += f" There was no time for {left} more; judge regrade goes on with them."
    if failed := sum(suspects.has_failed for suspects in found):
        line += f" The search failed for {failed}; judge explain on one of them says why."
    return line


def _verdict_counts(scored: Scored) -> Iterator[tuple[str, str]]:
    for problem in scored.book.problems:
        results = (grade.student.results.get(problem.name) for grade in scored.grades)
        verdicts = Counter(result.verdict for result in results if result)
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        yield legible(problem.name), counts


def _open_questions(scored: Scored, found: Sequence[Concern]) -> list[str]:
    """Return the questions for the whole class, and then those about single students."""
    lines = list(map(_summary_of, questions_of(scored)))
    if late := of_unknown_lateness(scored):
        lines.append(
            f"{counted(len(late), 'student')} handed in late, and the course site does not say by "
            f"how many days: {_named([grade.student for grade in late])}"
        )
    asked_together = {g.student.key for g in scored.grades if waits_only_for_class(g, scored)}
    for concern in found:
        is_asked = concern.student and concern.student.key in asked_together
        if concern.withholds_grade and not is_asked:
            lines.append(_concern_line(concern))
    return lines


def _concern_line(concern: Concern) -> str:
    return f"{_who(concern.student)}: {concern.text}" if concern.student else concern.text


def _cluster_line(cluster: Cluster) -> str:
    line = f"{len(cluster.students)} students, {cluster.problem}: {cluster.label}"
    return f"{line} (only a shared symptom)" if cluster.is_symptom else line


def _change_lines(grades: Sequence[Grade], changes: Sequence[GradeChange]) -> list[str]:
    names = {grade.student.key: _who(grade.student) for grade in grades}
    return [
        f"{names.get(change.student, change.student)}: "
        f"{_total(change.before)} -> {_total(change.after)}: {change.why}"
        for change in changes
    ]


def _upload_lines(scored: Scored, out: Path) -> Iterator[str]:
    for number, step in enumerate(return_steps(scored), 1):
        yield f"{number}. Upload {out / step.file} to {step.site}: {step.content}."
        for text in step.advice:
            yield from (f"   {line}" for line in textwrap.wrap(text, 96))


def _advice_on_editing(scored: Scored, out: Path) -> Iterator[str]:
    """Yield advice for a person who decides by editing files, and not on the review page."""
    if of_unknown_lateness(scored):
        yield f"To count all late work as one day, add `days_late: 1` to {out / ASSIGNMENT_FILE}"
    outdated = (one for grade in scored.grades for one in grade.overrides.outdated)
    if any(entry.row for one in outdated for entry in one.entries):
        yield "To keep a row whose facts have changed, give it a new reason. Otherwise delete it."


def _summary_of(question: Question) -> str:
    students = [one.student for one in question.affected]
    return f"{question.title} ({question.obstacle}): {_named(students)}"


def _named(students: Sequence[Student]) -> str:
    names = list(dict.fromkeys(map(_who, students)))
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return f"{', '.join(names[:_MAX_NAMED])}{more}"


def _list(title: str, lines: Sequence[str], most: int, *, count: int = 0) -> list[str]:
    """Return a heading and at most `most` lines, or nothing. `count` is shown in the heading."""
    shown = [f"  {shorten(legible(line), 300)}" for line in lines[:most]]
    more = [f"  and {len(lines) - most} more, in the report"] if len(lines) > most else []
    return [f"{title} ({count or len(lines)}):", *shown, *more] if lines else []


def _who(student: Student) -> str:
    return (
        f"{student.key} ({student.name})" if student.name not in ("", student.key) else student.key
    )


def _total(value: float | None) -> str:
    return "no grade" if value is None else str(points(value))
