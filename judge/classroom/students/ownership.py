"""Who has which hand-ins, while that is being worked out."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.hand_in import HandIn


class Ownership:
    """Everything is by the student's key."""

    def __init__(self) -> None:
        self.students: dict[str, Student] = {}
        self.hand_ins: dict[str, list[HandIn]] = {}
        """For every student, their own first. A team has several, and so have dated folders."""
        self.unmatched: list[str] = []
        """Those who stand for a hand-in that is nobody's on the roster."""

    def add(self, student: Student) -> str:
        """Returns their key, which is never another's: a grade is uploaded under it."""
        key = student.key
        while key in self.students:
            key += " (unmatched)"
        self.students[key], self.hand_ins[key] = replace(student, key=key), []
        return key

    def update(self, key: str, **changes: Any) -> None:
        self.students[key] = replace(self.students[key], **changes)

    def give(self, key: str, hand_in: HandIn) -> None:
        self.hand_ins[key].append(hand_in)
        self.update(key, handed_in=True)

    def add_check(self, key: str, flag: Flag) -> None:
        self.students[key] = self.students[key].with_remarks(checks=[flag])

    def add_flag(self, key: str, flag: Flag) -> None:
        """One reason is enough for a person to look."""
        if not self.students[key].flags:
            self.update(key, flags=(flag,))

    def add_possible_owner(self, stand_in: str, key: str) -> None:
        if stand_in not in self.students[key].may_own:
            self.update(key, may_own=(*self.students[key].may_own, stand_in))

    def transfer(self, stand_in: str, keys: Sequence[str]) -> Student:
        """A person has said whose an unmatched hand-in is. Returns who stood for it."""
        self.unmatched.remove(stand_in)
        for hand_in in self.hand_ins.pop(stand_in):
            for key in keys:
                self.give(key, hand_in)
        for student in [s for s in self.students.values() if stand_in in s.may_own]:
            self.update(student.key, may_own=tuple(k for k in student.may_own if k != stand_in))
        return self.students.pop(stand_in)
