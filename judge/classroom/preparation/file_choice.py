"""Apply the decisions that name a student's file or a hand-in's owner, if they still fit."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack

from judge.classroom.gradebook.book import FileChoice
from judge.classroom.gradebook.chosen_files import file_choices
from judge.classroom.gradebook.entries import Entry, Setting
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues
from judge.classroom.intake.uploads import called, content_digests, open_uploads
from judge.classroom.students.ownership import Ownership
from judge.errors import UsageError, suggestion


class ChosenFiles:
    """The choices of files and owners.

    Creating this changes `ownership`: each claimed hand-in moves to the student who was named.
    """

    def __init__(
        self,
        ownership: Ownership,
        clues: Clues,
        entries: Iterable[Entry],
        new_rows: Mapping[str, str],
    ) -> None:
        """`new_rows` maps the journal key of each new row of `overrides.csv` to its place.

        A mistake in such a row stops the command. Any other choice that cannot be applied only
        withholds the grades of its own students.
        """
        self._ownership, self._clues = ownership, clues
        self.made: dict[FileChoice, Student | None] = {}
        """The applied choices, each with the stand-in (see `Ownership`) it replaced, if any."""
        self.refused: dict[FileChoice, str] = {}
        """The choices that could not be applied, each with the reason."""
        students = list(ownership.students.values())
        choices = file_choices(entries, students, clues.names.problems)
        for choice, settings in choices.items():
            try:
                self.made[choice] = self._apply(choice)
            except UsageError as error:
                if place := next(filter(None, (new_rows.get(s.subject) for s in settings)), None):
                    raise UsageError(f"{place}: {error}") from None
                self.refused[choice] = str(error)
        # An outdated choice is dropped, so that all the new files are judged for a person to see.
        for choice, claimed in list(self.made.items()):
            if not claimed and choice.problem and all(map(self._is_outdated, choices[choice])):
                del self.made[choice]
                self.refused[choice] = "it was chosen among other files. Regrade."

    def of(self, students: Iterable[Student]) -> dict[str, str]:
        """Return the name of the file that is chosen for these students, for each problem."""
        keys = {student.key for student in students}
        return {c.problem: c.file for c in self.made if c.problem and keys.intersection(c.students)}

    def _apply(self, choice: FileChoice) -> Student | None:
        """Apply a choice, or raise UsageError. Return the stand-in of a hand-in that it claims."""
        ownership = self._ownership
        if not ownership.students.keys() >= set(choice.students):
            raise UsageError("that hand-in has been given to a student. Name them instead.")
        if choice.problem is None:
            return self._claim(choice)
        if any((c.students, c.problem) == (choice.students, choice.problem) for c in self.made):
            raise UsageError("another file is chosen already. Keep one.")
        name = choice.file
        own = [item for key in choice.students for item in self._files_of(key)]
        if called(own, name)[0]:
            return None
        for key in ownership.unmatched:
            if any(item.path == name for item in self._files_of(key)):
                return ownership.transfer(key, choice.students)
        raise self._no_such_file(choice, own)

    def _no_such_file(self, choice: FileChoice, own: list[Item]) -> UsageError:
        ownership, name = self._ownership, choice.file
        team = [ownership.students[key] for key in choice.students]
        maybe = [key for key in ownership.unmatched if any(key in one.may_own for one in team)]
        known = [item.name for item in own] + [i.path for key in maybe for i in self._files_of(key)]
        advice = suggestion(name, known) if known else "They handed in nothing."
        return UsageError(f"{team[0].team or team[0].key} has no file '{name}'. {advice}")

    def _claim(self, choice: FileChoice) -> Student | None:
        ownership, key = self._ownership, choice.file
        if key in ownership.unmatched:
            return ownership.transfer(key, choice.students)
        if any(hand_in.key == key for hand_in in ownership.hand_ins[choice.students[0]]):
            return None  # the roster now says the same
        raise UsageError(f"the hand-in {key} is gone, or is another student's.")

    def _files_of(self, key: str) -> list[Item]:
        with ExitStack() as stack:
            hand_ins = self._ownership.hand_ins[key]
            return [item for hand_in in hand_ins for item in open_uploads(hand_in, stack).files]

    def _is_outdated(self, setting: Setting) -> bool:
        """True if the student's files have changed since this choice was made."""
        problem = setting.problem or ""
        then = (setting.basis or {}).get(problem)
        if not then or then.uploads is None:
            return False
        hand_ins = self._ownership.hand_ins.get(setting.student, [])
        return then.uploads != content_digests(hand_ins, self._clues)[problem]
