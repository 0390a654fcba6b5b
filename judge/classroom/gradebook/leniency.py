"""Pick the run of a program that counts, given which obstacles the teacher accepts or refuses."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import ClassLeniency, Entry
from judge.classroom.gradebook.flags import Fact, Flag, FlagKind
from judge.classroom.gradebook.records import Student, Work
from judge.model.blame import Leniency, Obstacle
from judge.model.result import SecondRun, is_more
from judge.report.as_json import points
from judge.text import shorten

Leniencies = Mapping[Obstacle, Leniency]
"""A person is asked about each obstacle that this mapping lacks."""

_MAX_DETAILS = 3


def in_force(book: Gradebook, entries: Iterable[Entry]) -> dict[Obstacle, Leniency]:
    """Return the leniencies that count. A decision on the review page wins over the settings."""
    decided = {e.obstacle: e.leniency for e in entries if isinstance(e, ClassLeniency)}
    return {**book.policy.leniency, **decided}


def lenient_book(book: Gradebook, leniencies: Leniencies) -> Gradebook:
    return replace(book, students=tuple(_lenient_student(s, leniencies) for s in book.students))


def _lenient_student(student: Student, leniencies: Leniencies) -> Student:
    if not any(work.second_runs for work in student.work.values()):
        return student
    work = {name: lenient_work(one, leniencies) for name, one in student.work.items()}
    return replace(student, work=work)


def lenient_work(work: Work, leniencies: Leniencies) -> Work:
    """Make the best accepted run the result. Ask a person about a run that could earn more."""

    def answers(run: SecondRun) -> set[Leniency]:
        return {leniencies.get(obstacle, "ask") for obstacle in run.obstacles}

    allowed = [run for run in work.second_runs if "refuse" not in answers(run)]
    made = sorted((run for run in allowed if run.result), key=_score, reverse=True)
    if best := next((run for run in made if answers(run) == {"accept"}), None):
        work = replace(work, result=best.result, accepted=best.obstacles)
    if work.error or (work.result and work.result.has_full_score):
        return work
    return replace(work, question=_question(work, made, allowed))


def _question(work: Work, made: list[SecondRun], allowed: list[SecondRun]) -> SecondRun | None:
    """Return the best run that earns more than the work, or else one that could not be made."""
    if made and is_more(_score(made[0]), work.judged_score):
        return made[0]
    return next((run for run in allowed if not run.result), None)


def _score(run: SecondRun) -> float:
    return (run.result.score or 0) if run.result else 0


def details_of(run: SecondRun) -> str:
    shown = [shorten(detail, 100) for detail in run.details[:_MAX_DETAILS]]
    if len(run.details) > _MAX_DETAILS:
        shown.append("and more")
    return ", ".join(shown)


def flag_of_question(work: Work, run: SecondRun) -> Flag:
    """Return the flag that asks whether this second run of the work is accepted."""
    facts: dict[str, Fact] = {
        "file": work.source.name if work.source else None,
        "obstacles": tuple(map(str, run.obstacles)),
        "causes": run.causes,
        "score": points(work.judged_score),
        "rival_scores": tuple(str(points(score)) for score in work.rival_scores),
    }
    kind = FlagKind.SECOND_RUN_NOT_MADE
    if run.result:
        kind, facts["accepted_score"] = FlagKind.SECOND_RUN_EARNS_MORE, points(run.result.score)
    return Flag.of(kind, message=details_of(run), **facts)
