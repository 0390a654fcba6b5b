"""`Ownership` records which student has which hand-ins, while they are being matched."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag
from judge.classroom.gradebook.records import Student
from judge.classroom.intake.hand_in import HandIn


class Ownership:
    """The students and their hand-ins, by the student's key.

    A hand-in that fits nobody on the roster gets a stand-in: a made-up student who holds it until a
    person names the owner.
    """

    def __init__(self) -> None:
        self.students: dict[str, Student] = {}
        self.hand_ins: dict[str, list[HandIn]] = {}
        """A student's own hand-in is first. Teammates' and later dated folders follow it."""
        self.unmatched: list[str] = []
        """The keys of the stand-ins."""

    def add(self, student: Student) -> str:
        """Add a student and return their key, made unique because grades are uploaded by it."""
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
        """Add a flag that is worth a look, but does not withhold the grade."""
        self.students[key] = self.students[key].with_remarks(checks=[flag])

    def add_flag(self, key: str, flag: Flag) -> None:
        """Flag a student who has no flag yet. One reason is enough for a person to look."""
        if not self.students[key].flags:
            self.update(key, flags=(flag,))

    def add_possible_owner(self, stand_in: str, key: str) -> None:
        if stand_in not in self.students[key].may_own:
            self.update(key, may_own=(*self.students[key].may_own, stand_in))

    def transfer(self, stand_in: str, keys: Sequence[str]) -> Student:
        """Give a stand-in's hand-ins to these students. Remove the stand-in, and return it."""
        self.unmatched.remove(stand_in)
        for hand_in in self.hand_ins.pop(stand_in):
            for key in keys:
                self.give(key, hand_in)
        for student in [s for s in self.students.values() if stand_in in s.may_own]:
            self.update(student.key, may_own=tuple(k for k in student.may_own if k != stand_in))
        return self.students.pop(stand_in)
