"""List the files and hand-ins that people have chosen, and check a gradebook against them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.book import FileChoice, Gradebook
from judge.classroom.gradebook.entries import Entry, Setting, chooses_files
from judge.classroom.gradebook.records import Student
from judge.classroom.gradebook.rows import team_of
from judge.errors import UsageError


class NeedsRegrade(UsageError):
    """The gradebook was judged with a file that is no longer chosen."""


def file_choices(
    entries: Iterable[Entry], students: Sequence[Student], problems: Sequence[str]
) -> dict[FileChoice, list[Setting]]:
    """Return each choice with the settings that ask for it.

    Choices of owners come first, then the rows of `overrides.csv`, and then the review page's.
    """
    by_key = {student.key: student for student in students}
    settings = [
        entry
        for entry in entries
        if isinstance(entry, Setting) and chooses_files(entry) and not entry.is_set_aside
    ]
    settings.sort(key=lambda setting: (setting.kind != "owner", not setting.row))
    choices = defaultdict[FileChoice, list[Setting]](list)
    for setting in settings:
        if setting.student in by_key and setting.problem in (None, *problems):
            team = sorted(member.key for member in team_of(by_key[setting.student], students))
            choices[FileChoice(tuple(team), setting.problem, str(setting.value))].append(setting)
    return _without_overruled(choices)


def _without_overruled(choices: dict[FileChoice, list[Setting]]) -> dict[FileChoice, list[Setting]]:
    overruled = {
        replace(choice, file=str(file))
        for choice, asking in choices.items()
        for setting in asking
        for file in setting.overrules
        if file != choice.file
    }
    return {choice: asking for choice, asking in choices.items() if choice not in overruled}


def unjudged_choices(book: Gradebook, entries: Iterable[Entry]) -> dict[str, str]:
    """Return, by subject, the reason for each choice that the gradebook was not judged with."""
    wanted = file_choices(entries, book.students, [problem.name for problem in book.problems])
    judged = {_sorted(choice) for choice, _ in book.choices}
    if dropped := next((choice for choice in judged if choice not in wanted), None):
        raise NeedsRegrade(
            f"'{dropped.file}' was judged as the choice for {', '.join(dropped.students)}, "
            "and is no longer chosen. Run judge regrade."
        )
    refusals = dict(book.refused_choices)

    def reason(choice: FileChoice, setting: Setting) -> str:
        refusal = refusals.get(choice) or book.old_refusals.get(setting.subject)
        return refusal or f"'{choice.file}' is not judged yet. Regrade."

    return {
        setting.subject: reason(choice, setting)
        for choice, settings in wanted.items()
        if choice not in judged
        for setting in settings
    }


def _sorted(choice: FileChoice) -> FileChoice:
    """Sort a team's members, which judge 0.2 stored in the roster's order."""
    return replace(choice, students=tuple(sorted(choice.students)))
