"""Sort a download that a person has arranged, with a folder or a file for each student."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from judge.classroom.intake.archive import Item
from judge.classroom.intake.folder_names import is_impersonal_word, read_folder_name, student_in
from judge.classroom.intake.hand_in import Clues, Sorting
from judge.classroom.intake.sections import possible_sections, sections_on_roster
from judge.discovery.file_names import letters, stem, words

_MAX_FILES_OF_ONE = 8


def sort_plain(levels: Sequence[Sequence[Item]], clues: Clues) -> Sorting:
    """Sort the files by student, and mark the hand-ins that may hold several students.

    Each of `levels` has the same items as the one before, with one more wrapping folder taken off.
    """
    sorting = _sort_at_best_level(levels, clues)
    for hand_in, names in possible_sections(list(sorting.hand_ins.values()), clues).items():
        hand_in.possible_students = names
    return sorting


def _sort_at_best_level(levels: Sequence[Sequence[Item]], clues: Clues) -> Sorting:
    """Sort at the level where the roster knows the most names, or else at the likeliest one."""
    sortings = [_sort(items, clues) for items in levels]
    for sorting in sortings:
        if len(sorting.hand_ins) > 1 and not _is_by_problem(levels[-1], clues):
            _open_sections(sorting, clues)

    def count_on_roster(sorting: Sorting) -> int:
        return sum(clues.is_on_roster(hand_in.key) for hand_in in sorting.hand_ins.values())

    best = max(sortings, key=count_on_roster)
    return best if count_on_roster(best) else _guess_level(levels, sortings, clues)


def _guess_level(
    levels: Sequence[Sequence[Item]], sortings: Sequence[Sorting], clues: Clues
) -> Sorting:
    """Choose among the levels' sortings by the names alone, and record what was assumed."""
    # A second folder is a second student, even if it holds no source.
    depth = next((n for n, items in enumerate(levels) if len(_folders(items)) > 1), len(levels) - 1)
    first_guess = depth
    while depth and _is_one_students_work(min(_folders(levels[depth - 1])), levels[depth], clues):
        depth -= 1
    sorting = sortings[depth]
    wrapping = "".join(f"{min(_folders(items))}/" for items in levels[:depth])
    if depth < first_guess and len(_work(levels[depth], clues)) > 1:
        sorting.guess = f"{wrapping}{min(_folders(levels[depth]))}/ is taken for one student's work"
    elif wrapping:
        sorting.guess = f"{wrapping} is taken for a folder around the class, not for a student's"
    return sorting


def _folders(items: Sequence[Item]) -> set[str]:
    """Return the names of the top folders."""
    return {item.name.partition("/")[0] for item in items if "/" in item.name and not item.skip}


def _work(items: Sequence[Item], clues: Clues) -> list[str]:
    """Return the names of the source files and archives."""
    return [item.name for item in items if not item.skip and clues.is_source_or_archive(item.name)]


def _is_one_students_work(folder: str, items: Sequence[Item], clues: Clues) -> bool:
    """True if the items in this folder look like one student's work, not like a whole class."""
    names = _work(items, clues)
    if _is_by_problem(items, clues):
        names = [name.partition("/")[2] or name for name in names]
    tops = {name.partition("/")[0] for name in names}
    if len(tops) == 1 and not any("/" in name for name in names):
        return True
    impersonal = sum(_is_impersonal(stem(top), clues) for top in tops)
    if len(tops) <= _MAX_FILES_OF_ONE and not any(_is_impersonal(w, clues) for w in words(folder)):
        return impersonal > 0
    return 2 * impersonal >= len(tops)  # the teacher's own solution may lie among a class


def _is_impersonal(name: str, clues: Clues) -> bool:
    """True if the name has only words about the work, and no number that could be an ID."""
    problems = clues.names.problems
    if letters(name) in map(letters, problems):
        return True
    if not words(name) or len(re.sub(r"\D", "", name)) >= 3:
        return False
    return all(is_impersonal_word(word, problems) for word in words(name))


def _is_by_problem(items: Sequence[Item], clues: Clues) -> bool:
    """True if every top folder is named after a problem."""
    folders = _folders(items)
    return bool(folders) and set(map(letters, folders)) <= set(map(letters, clues.names.problems))


def _sort(items: Sequence[Item], clues: Clues) -> Sorting:
    """Treat each top folder or source file as one student. Look inside problems' folders."""
    by_problem, problems = _is_by_problem(items, clues), clues.names.problems
    sorting = Sorting("a folder per problem" if by_problem else "a folder or file per student")
    loose = []
    for item in items:
        top, slash, rest = item.name.partition("/")
        problem_folder = f"{top}/" if by_problem and slash else ""
        if problem_folder:
            top, slash, rest = rest.partition("/")
        if top.startswith(".") and item.skip:
            sorting.stray(item)
        elif slash:
            sorting.of(top).items.append(replace(item, name=problem_folder + rest))
        elif clues.is_source_or_archive(top):
            sorting.of(student_in(top, problems)).items.append(item)
        else:
            loose.append((student_in(top, problems), item))
    _place_loose_files(loose, sorting, clues, has_folders=bool(_folders(items)))
    for hand_in in sorting.hand_ins.values():
        hand_in.folder_name = read_folder_name(hand_in.key, problems)
    return sorting


def _place_loose_files(
    loose: Sequence[tuple[str, Item]], sorting: Sorting, clues: Clues, *, has_folders: bool
) -> None:
    """Give each file that is no source to the student whom its name suggests, or else note it."""
    reason = "not a source file, and in no student's folder"
    for key, item in loose:
        if not item.skip and (key in sorting.hand_ins or clues.is_on_roster(key)):
            sorting.of(key).items.append(item)
        elif has_folders and not clues.names.problem_of(item.name):
            sorting.ignore(item, item.skip or reason)
        else:
            sorting.stray(item, reason)


def _open_sections(sorting: Sorting, clues: Clues) -> None:
    """Replace each section's folder by its students. A name in two sections is two hand-ins."""
    sections = sections_on_roster(list(sorting.hand_ins.values()), clues)
    students = [(one, "") for one in sorting.hand_ins.values() if one not in sections]
    for section, wrapping in sections.items():
        items = [replace(item, name=item.name.removeprefix(wrapping)) for item in section.items]
        inner = _sort(items, clues)
        sorting.notes += inner.notes
        students += ((one, section.key) for one in inner.hand_ins.values())
    uses = Counter(one.key for one, _ in students)
    for one, section_key in students:
        if section_key and uses[one.key] > 1:
            one.key = f"{one.key} ({section_key})"
    sorting.hand_ins = {one.key: one for one, _ in students}
