"""Check a file that a person has named against what was handed in."""

from contextlib import ExitStack

from judge.classroom.gradebook.book import FileChoice
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.archive import Item
from judge.classroom.intake.uploads import called, open_uploads
from judge.classroom.students.ownership import Ownership
from judge.errors import UsageError, suggestion


def choose_file(ownership: Ownership, choice: FileChoice) -> Student | None:
    """A file of a hand-in that is nobody's makes that hand-in theirs. Returns who stood for it."""

    def files_of(key: str) -> list[Item]:
        with ExitStack() as stack:
            hand_ins = ownership.hand_ins[key]
            return [item for hand_in in hand_ins for item in open_uploads(hand_in, stack).files]

    name, team = choice.file, [ownership.students[key] for key in choice.students]
    own = [item for key in choice.students for item in files_of(key)]
    if called(own, name)[0]:
        return None
    for key in ownership.unmatched:
        if any(item.path == name for item in files_of(key)):
            return ownership.transfer(key, choice.students)
    maybe = [key for key in ownership.unmatched if any(key in member.may_own for member in team)]
    known = [item.name for item in own] + [item.path for key in maybe for item in files_of(key)]
    advice = suggestion(name, known) if known else "They handed in nothing."
    raise UsageError(f"{team[0].team or team[0].key} has no file '{name}'. {advice}")
