"""After a person has chosen a file, only that hand-in needs judging again."""

from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.preparation.prepare import PreparedClass
from judge.text import natural_key


def changed_part(prepared: PreparedClass, old: Gradebook) -> PreparedClass:
    """Those whose choice of files, whose uploads or whose place on the roster is not as it was."""
    chosen = prepared.choices.keys() ^ dict(old.choices).keys()
    keys = {key for choice in chosen for key in choice.students}
    keys |= {key for choice in prepared.refused_choices for key in choice.students}
    before = {student.key: replace(student, work={}) for student in old.students}
    keys |= {student.key for student in prepared.students if student != before.get(student.key)}
    hand_ins = {hand_in for key in keys for hand_in in prepared.hand_ins.get(key, ())}
    return replace(
        prepared,
        students=tuple(
            student
            for student in prepared.students
            if student.key in keys or hand_ins.intersection(prepared.hand_ins[student.key])
        ),
        owned=tuple(owned for owned in prepared.owned if owned.hand_in in hand_ins),
    )


def merged(prepared: PreparedClass, old: Gradebook, part: Gradebook) -> Gradebook | None:
    """None if the others' results may no longer hold."""
    if part.fingerprints != old.fingerprints or part.lexers_version != old.lexers_version:
        return None
    students = {student.key: student for student in (*old.students, *part.students)}
    paths = {note.path for note in part.files}
    files = (*(note for note in old.files if note.path not in paths), *part.files)
    return replace(
        part,
        students=tuple(students[student.key] for student in prepared.students),
        files=tuple(sorted(files, key=lambda note: natural_key(note.path))),
        sandboxed=old.sandboxed and part.sandboxed,
        installations=old.installations,
        token_digests=old.token_digests | part.token_digests,
        suspects=part.suspects | old.suspects,
    )
