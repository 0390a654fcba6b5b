"""Turn a decision into the gradebook's records: the work that counts, and each file's status."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates
from judge.classroom.choice.decision import Decision
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import (
    CandidateScore,
    FileNote,
    FileStatus,
    FileToReview,
    Work,
)
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues
from judge.classroom.intake.upload_times import last_time
from judge.decoding import is_text
from judge.discovery.candidate import Candidate
from judge.model.program import Files, Source

_MAX_CANDIDATES, _MAX_CANDIDATE_BYTES = 12, 32 << 10


def work_of(found: Candidates, decision: Decision) -> Work:
    flags = tuple(one.flag for one in decision.flags)
    leader = next(iter(decision.leaders), None)
    may_need_choice = flags or (decision.second_runs and len(decision.judged) > 1)
    to_review = _files_to_review(found, decision) if may_need_choice else ()
    if leader:
        deciding = [found.folder.items[name] for name in leader.uses + leader.data]
    else:
        deciding = [item for one in decision.flags for item in one.files]
    work = Work(
        other_sources=_other_sources(found, decision, leader),
        readings=tuple(
            CandidateScore(found.label(candidate), result.verdict, result.score)
            for candidate, result in decision.judged
        ),
        flags=flags,
        error=decision.error,
        submitted_at=last_time(deciding),
        is_late=any(item.is_late for item in deciding),
        hand_in_digest=found.folder_digest if leader or flags else "",
        candidates=tuple(islice(to_review, _MAX_CANDIDATES)),
        second_runs=decision.second_runs,
        rival_scores=decision.rival_scores,
    )
    return _with_program(work, found, decision, leader) if leader else work


def _with_program(work: Work, found: Candidates, decision: Decision, leader: Candidate) -> Work:
    item = found.item(leader)
    result = next((result for candidate, result in decision.judged if candidate == leader), None)
    renumbered = list(_renumbered(found, leader))
    is_low = bool(result and (result.score or 0) < result.max_score)
    notes = [] if is_low else [flag.sentence for flag in renumbered]
    is_converted = leader.source.main_text != found.folder.contents[leader.entry]
    if leader.language == "python" and is_converted:
        notes.append(f"{item.name} is not saved as UTF-8, and was converted")
    return replace(
        work,
        source=_own_files(found, leader),
        result=result,
        notes=tuple(notes),
        checks=tuple(dict.fromkeys(renumbered)) if is_low and not work.flags else (),
        is_chosen=bool(found.chosen),
        path=item.path,
    )


def _files_to_review(found: Candidates, decision: Decision) -> Iterator[FileToReview]:
    """Yield each candidate that was judged, and then each other file that a flag is about."""
    contents = {item.path: found.folder.contents.get(n) for n, item in found.folder.items.items()}

    def to_review(item: Item, label: str) -> FileToReview:
        content = contents.get(item.path)
        one = FileToReview(
            item.path, label, None, submitted_at=item.submitted_at, is_late=item.is_late
        )
        if content is None or not is_text(content) or content.startswith(b"%PDF"):
            return one
        start = content[:_MAX_CANDIDATE_BYTES]
        return replace(one, start=start, is_cut=start != content)

    shown = set()
    for candidate, result in decision.judged:
        shown.add((item := found.item(candidate)).path)
        one = to_review(item, found.label(candidate))
        yield replace(one, verdict=result.verdict, score=result.score)
    for item in (item for flag in decision.flags for item in flag.files):
        if item.path not in shown:
            shown.add(item.path)
            yield to_review(item, item.path)


def _own_files(found: Candidates, candidate: Candidate) -> Source:
    items, contents = found.folder.items, found.folder.contents
    files = {items[name].name: contents[name] for name in candidate.uses}
    entry = found.item(candidate).name
    return Source(entry, tuple(files.items()), entry)


def _other_sources(found: Candidates, decision: Decision, leader: Candidate | None) -> Files:
    """Return the files of the other candidates, without any content that the leader has."""
    contents = found.folder.contents
    seen = {contents[name] for name in leader.uses} if leader else set()
    files = []
    for name in (name for candidate in decision.programs for name in candidate.uses):
        if name in contents and contents[name] not in seen:
            seen.add(contents[name])
            files.append((found.folder.items[name].name, contents[name]))
    return tuple(files)


def _renumbered(found: Candidates, candidate: Candidate) -> Iterator[Flag]:
    """Flag each file that was taken for a later upload of another.

    A student's own `lab-1.py` looks just like a second upload of `lab.py`.
    """
    for item in map(found.folder.items.__getitem__, candidate.uses):
        if not item.version_of:
            continue
        versions = [other for other in found.uploads.files if other.version_of == item.version_of]
        is_dropped = not all(other in found.folder.items.values() for other in versions)
        if is_dropped and item is versions[-1] and not found.chosen:
            yield Flag.of(FlagKind.LAST_UPLOAD_GRADED, names=tuple(one.name for one in versions))


def file_notes(
    candidates: Mapping[str, Candidates],
    decisions: Mapping[str, Decision],
    clues: Clues,
    owner: str,
) -> list[FileNote]:
    statuses: dict[str, tuple[FileStatus, str]] = {
        path: ("ignored", reason) for path, reason in _reasons_to_ignore(candidates, clues)
    }
    roles: dict[str, list[str]] = {}
    for problem, decision in decisions.items():
        for path, role in _roles(candidates[problem], decision.leaders, problem):
            roles.setdefault(path, []).append(role)
    statuses |= {path: ("graded", "; ".join(dict.fromkeys(texts))) for path, texts in roles.items()}
    for problem, decision in decisions.items():
        for one in decision.flags:
            reason = f"{problem}: {one.flag.sentence}"
            statuses |= {item.path: ("flagged", reason) for item in one.files}
    return [FileNote(path, status, reason, owner) for path, (status, reason) in statuses.items()]


def _reasons_to_ignore(
    candidates: Mapping[str, Candidates], clues: Clues
) -> Iterator[tuple[str, str]]:
    """Yield (path, reason) for every file, in case it is not graded. The last reason counts."""
    uploads = next(iter(candidates.values())).uploads
    current = {item.path for found in candidates.values() for item in found.folder.items.values()}
    for item in uploads.files:
        if item.path not in current:
            yield item.path, "replaced by a later upload"
        elif clues.is_source(item.name):
            yield item.path, "not part of what was graded"
        else:
            yield item.path, "not a source file"
    yield from ((item.path, str(item.skip)) for item in uploads.skipped)
    yield from ((item.path, why) for item, why in uploads.unreadable)
    for found in candidates.values():
        items = found.folder.items
        yield from ((items[name].path, why) for name, why in found.folder.unread.items())


def _roles(
    found: Candidates, leaders: Sequence[Candidate], problem: str
) -> Iterator[tuple[str, str]]:
    """Yield (path, what it was graded as) for each file of the leaders."""
    role = f"{problem}, as one of {len(leaders)} candidates" if len(leaders) > 1 else problem
    for candidate in leaders:
        yield found.item(candidate).path, role
        for name in candidate.uses[1:]:
            yield found.folder.items[name].path, f"{problem}, with {found.item(candidate).name}"
