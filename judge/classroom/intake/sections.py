"""Find the folders that hold several students' work, such as one for each section of a class."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from judge.classroom.intake.archive import Item
from judge.classroom.intake.folder_names import (
    FolderName,
    has_team_word,
    is_about_work,
    read_folder_name,
    student_in,
)
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.discovery.file_names import words


class Member(Struct):
    """A folder or file within a hand-in, whose name may be a person's."""

    name: FolderName
    wrapping: str
    """The folders between the hand-in's own and this one."""
    items: list[Item]


def sections_on_roster(hand_ins: Sequence[HandIn], clues: Clues) -> dict[HandIn, str]:
    """Return the hand-ins that the roster shows to be sections, with the path to their students.

    Such a hand-in is not on the roster itself, but most of the names in it are.
    """
    found, has_several = {}, False
    for hand_in in hand_ins:
        if has_team_word(hand_in.key) or _is_on_roster(hand_in.key, clues):
            continue
        members = _members(hand_in, clues, with_sources=True)
        known = [member for key, member in members.items() if _is_on_roster(key, clues)]
        wrappings = {member.wrapping for member in members.values()}
        if len(wrappings) == 1 and 2 * len(known) >= len(members):
            found[hand_in] = wrappings.pop()
            has_several |= len({member.name.person for member in known}) > 1
    return found if has_several else {}


def possible_sections(hand_ins: Sequence[HandIn], clues: Clues) -> dict[HandIn, tuple[str, ...]]:
    """Return the hand-ins that may hold several students, each with those students' names.

    A name that is found in two hand-ins is taken for a part of the course, as `week1` is.
    """
    clear, possible, nested_count = {}, {}, 0
    for hand_in, members in _unique_members(hand_ins, clues).items():
        people, names = list(members.values()), tuple(sorted(members))
        # A hand-in is nested if all its source files and archives belong to its members.
        is_nested = sum(len(one.items) for one in people) == len(_work(hand_in, clues))
        if is_nested:
            nested_count += 1
        rivals = _rivals(people, clues)
        if _are_clearly_students(rivals, hand_in, clues):
            clear[hand_in] = names
        if rivals or (is_nested and _are_unrelated(people, clues)):
            possible[hand_in] = names
    # One student's folders may look like a section by chance. If most hand-ins look like that, they
    # probably are sections.
    total = len(hand_ins)
    is_usual = 2 * len(possible) > total or (2 * len(possible) == total and nested_count == total)
    return possible if is_usual and total > 1 else clear


def _unique_members(hand_ins: Sequence[HandIn], clues: Clues) -> dict[HandIn, dict[str, Member]]:
    """Return each hand-in's members, without those that another hand-in has too."""
    are_named_alike = bool(hand_ins and set.intersection(*(words(one.key) for one in hand_ins)))
    inside = {one: _members(one, clues, with_sources=are_named_alike) for one in hand_ins}
    uses = Counter[tuple[str, ...]]()
    for members in inside.values():
        uses.update({member.name.person for member in members.values()})
    return {
        hand_in: {key: member for key, member in members.items() if uses[member.name.person] == 1}
        for hand_in, members in inside.items()
    }


def _are_clearly_students(rivals: Sequence[Member], hand_in: HandIn, clues: Clues) -> bool:
    """True if the members from `_rivals` are clearly different students.

    Two of them must have a whole name or an ID, unless the hand-in's own name is no person's.
    """
    if not _is_personal(read_folder_name(hand_in.key, clues.names.problems), clues):
        return len(rivals) > 1
    return len([one for one in rivals if one.name.is_whole_name or one.name.ids]) > 1


def _rivals(members: Sequence[Member], clues: Clues) -> list[Member]:
    """Return the members that solve the same problem as another, unless all are one person."""
    solved = [_problems(member, clues) for member in members]
    uses = Counter(problem for problems in solved for problem in problems)
    rivals = [m for m, own in zip(members, solved, strict=True) if any(uses[p] > 1 for p in own)]
    return rivals if len({member.name.person for member in rivals}) > 1 else []


def _are_unrelated(members: Sequence[Member], clues: Clues) -> bool:
    """True if the members are neither a numbered series nor one for each problem."""
    names = {(*member.name.words, *member.name.ids) for member in members}
    return len(names) > 1 and sum(bool(_problems(member, clues)) for member in members) < 2


def _problems(member: Member, clues: Clues) -> set[str]:
    return set(filter(None, (clues.names.problem_of(item.name) for item in member.items)))


def _members(hand_in: HandIn, clues: Clues, *, with_sources: bool) -> dict[str, Member]:
    """Return the members by name. A member is the first part of a path that may name a person.

    The name of a source file counts only if `with_sources` is true.
    """
    problems = clues.names.problems
    by_parts: dict[tuple[str, ...], list[Item]] = defaultdict(list)
    for item in _work(hand_in, clues):
        *parts, file_name = item.name.split("/")
        if with_sources or not clues.is_source(file_name):
            parts.append(student_in(file_name, problems))
        by_parts[tuple(parts)].append(item)
    members: dict[str, Member] = {}
    for path, items in by_parts.items():
        for depth, part in enumerate(path):
            name = read_folder_name(part, problems)
            if part != hand_in.key and _is_personal(name, clues):
                wrapping = "".join(f"{folder}/" for folder in path[:depth])
                members.setdefault(part, Member(name, wrapping, [])).items.extend(items)
                break
    return members


def _work(hand_in: HandIn, clues: Clues) -> list[Item]:
    """Return the hand-in's source files and archives."""
    return [one for one in hand_in.items if not one.skip and clues.is_source_or_archive(one.name)]


def _is_personal(name: FolderName, clues: Clues) -> bool:
    """True if the name has an ID, or a word that is not about the work."""
    return bool(name.ids) or not all(is_about_work(w, clues.names.problems) for w in name.words)


def _is_on_roster(text: str, clues: Clues) -> bool:
    name = read_folder_name(text, clues.names.problems)
    return any(map(clues.is_on_roster, (text, " ".join(name.words), *name.ids)))
