"""Find the folders that hold several students' work, such as a folder for each section."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from judge.classroom.intake.archive import ARCHIVES, Item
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
    """The folders that are nobody's and hold mostly students, each with the path to those."""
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
    """The folders that may hold several students, each with what would be those students' names.

    A name that is found in two hand-ins is taken for a part of the course, as `week1` is.
    """
    are_named_alike = bool(hand_ins and set.intersection(*(words(one.key) for one in hand_ins)))
    inside = {one: _members(one, clues, with_sources=are_named_alike) for one in hand_ins}
    uses = Counter(
        person
        for members in inside.values()
        for person in {m.name.person for m in members.values()}
    )
    found, crowded, nested = {}, {}, 0
    for hand_in, members in inside.items():
        own = {key: member for key, member in members.items() if uses[member.name.person] == 1}
        people = list(own.values())
        is_nested = sum(len(one.items) for one in people) == len(_work(hand_in, clues))
        nested += is_nested
        rivals = _rivals(people, clues)
        is_nobodys = not _is_personal(read_folder_name(hand_in.key, clues.names.problems), clues)
        if sum(is_nobodys or one.name.is_whole_name or bool(one.name.ids) for one in rivals) > 1:
            found[hand_in] = tuple(sorted(own))
        if rivals or (is_nested and _are_unrelated(people, clues)):
            crowded[hand_in] = tuple(sorted(own))
    # One student may arrange their work so. That most of a class would is not believed.
    is_usual = 2 * len(crowded) > len(hand_ins) or nested == len(hand_ins) <= 2 * len(crowded)
    return crowded if is_usual and len(hand_ins) > 1 else found


def _rivals(members: Sequence[Member], clues: Clues) -> list[Member]:
    """Those that have a file for a problem for which another has one too."""
    solved = [_problems(member, clues) for member in members]
    uses = Counter(problem for problems in solved for problem in problems)
    rivals = [m for m, own in zip(members, solved, strict=True) if any(uses[p] > 1 for p in own)]
    return rivals if len({member.name.person for member in rivals}) > 1 else []


def _are_unrelated(members: Sequence[Member], clues: Clues) -> bool:
    """Whether they are neither a numbered series nor one for each problem."""
    names = {(*member.name.words, *member.name.ids) for member in members}
    return len(names) > 1 and sum(bool(_problems(member, clues)) for member in members) < 2


def _problems(member: Member, clues: Clues) -> set[str]:
    return set(filter(None, (clues.names.problem_of(item.name) for item in member.items)))


def _members(hand_in: HandIn, clues: Clues, *, with_sources: bool) -> dict[str, Member]:
    """On the path of each file, the first name that is not about the work."""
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
    items = (item for item in hand_in.items if not item.skip)
    return [i for i in items if clues.is_source(i.name) or i.name.lower().endswith(ARCHIVES)]


def _is_personal(name: FolderName, clues: Clues) -> bool:
    return bool(name.ids) or not all(is_about_work(w, clues.names.problems) for w in name.words)


def _is_on_roster(text: str, clues: Clues) -> bool:
    name = read_folder_name(text, clues.names.problems)
    return any(map(clues.is_on_roster, (text, " ".join(name.words), *name.ids)))
