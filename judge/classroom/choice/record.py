"""Put a decision on record: the work that counts, and what became of each file."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates
from judge.classroom.choice.decision import Decision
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
    doubts = tuple(doubt.text for doubt in decision.doubts)
    readings = tuple(
        CandidateScore(found.label(reading), result.verdict, result.score)
        for reading, result in decision.judged
    )
    may_need_choice = doubts or (decision.second_runs and len(decision.judged) > 1)
    shown = _candidates(found, decision) if may_need_choice else ()
    candidates = tuple(islice(shown, _MAX_CANDIDATES))
    if not decision.leading:
        doubted = [item for doubt in decision.doubts for item in doubt.files]
        return Work(
            readings=readings,
            doubts=doubts,
            error=decision.error,
            submitted_at=last_time(doubted),
            is_late=any(upload.is_late for upload in doubted),
            other_sources=_other_sources(found, decision, None),
            hand_in_digest=found.digest if doubts else "",
            candidates=candidates,
            second_runs=decision.second_runs,
        )
    leader = decision.leading[0]
    result = next((result for reading, result in decision.judged if reading == leader), None)
    item, deciding = (
        found.item(leader),
        [found.folder.items[name] for name in leader.uses + leader.data],
    )
    remarks = [f"of {names}, the last upload was graded" for names in _renumbered(found, leader)]
    is_low = bool(result and (result.score or 0) < result.max_score)
    checks = remarks if is_low else []
    notes = [] if is_low else remarks
    if (
        leader.language == "python"
        and leader.source.main_text != found.folder.contents[leader.entry]
    ):
        notes.append(f"{item.name} is not saved as UTF-8, and was converted")
    return Work(
        source=_own_files(found, leader),
        other_sources=_other_sources(found, decision, leader),
        result=result,
        readings=readings,
        doubts=doubts,
        error=decision.error,
        notes=tuple(notes),
        checks=() if doubts else tuple(dict.fromkeys(checks)),
        is_chosen=bool(found.chosen),
        submitted_at=last_time(deciding),
        is_late=any(upload.is_late for upload in deciding),
        hand_in_digest=found.digest,
        path=item.path,
        candidates=candidates,
        second_runs=decision.second_runs,
    )


def _candidates(found: Candidates, decision: Decision) -> Iterator[FileToReview]:
    """Each reading that was judged, then each other file that a doubt is about."""
    contents = {item.path: found.folder.contents.get(n) for n, item in found.folder.items.items()}

    def candidate(item: Item, label: str) -> FileToReview:
        content = contents.get(item.path)
        one = FileToReview(
            item.path, label, None, submitted_at=item.submitted_at, is_late=item.is_late
        )
        if content is None or not is_text(content) or content.startswith(b"%PDF"):
            return one
        start = content[:_MAX_CANDIDATE_BYTES]
        return replace(one, start=start, is_cut=start != content)

    shown = set()
    for reading, result in decision.judged:
        shown.add((item := found.item(reading)).path)
        one = candidate(item, found.label(reading))
        yield replace(one, verdict=result.verdict, score=result.score)
    for item in (item for doubt in decision.doubts for item in doubt.files):
        if item.path not in shown:
            shown.add(item.path)
            yield candidate(item, item.path)


def _own_files(found: Candidates, reading: Candidate) -> Source:
    items, contents = found.folder.items, found.folder.contents
    files = {items[name].name: contents[name] for name in reading.uses}
    entry = found.item(reading).name
    return Source(entry, tuple(files.items()), entry)


def _other_sources(found: Candidates, decision: Decision, leader: Candidate | None) -> Files:
    """The files of the problem's other candidates, without the content that the leader has."""
    contents = found.folder.contents
    seen = {contents[name] for name in leader.uses} if leader else set()
    files = []
    for name in (name for reading in decision.programs for name in reading.uses):
        if name in contents and contents[name] not in seen:
            seen.add(contents[name])
            files.append((found.folder.items[name].name, contents[name]))
    return tuple(files)


def _renumbered(found: Candidates, reading: Candidate) -> Iterator[str]:
    """A student's own `lab-1.py` looks just like a second upload of `lab.py`."""
    for item in map(found.folder.items.__getitem__, reading.uses):
        if not item.version_of:
            continue
        versions = [other for other in found.uploads.files if other.version_of == item.version_of]
        is_dropped = not all(other in found.folder.items.values() for other in versions)
        if is_dropped and item is versions[-1] and not found.chosen:
            yield ", ".join(other.name for other in versions)


def file_notes(
    candidates: Mapping[str, Candidates],
    decisions: Mapping[str, Decision],
    clues: Clues,
    owner: str,
) -> list[FileNote]:
    fates: dict[str, tuple[FileStatus, str]] = {}
    uploads = next(iter(candidates.values())).uploads
    current = {item.path for found in candidates.values() for item in found.folder.items.values()}
    for item in uploads.files:
        reason = (
            "not part of what was graded" if clues.is_source(item.name) else "not a source file"
        )
        fates[item.path] = (
            "ignored",
            reason if item.path in current else "replaced by a later upload",
        )
    fates |= {item.path: ("ignored", str(item.skip)) for item in uploads.skipped}
    fates |= {item.path: ("ignored", why) for item, why in uploads.unreadable}
    for found in candidates.values():
        items = found.folder.items
        fates |= {items[name].path: ("ignored", why) for name, why in found.folder.unread.items()}
    roles: dict[str, list[str]] = {}
    for problem, decision in decisions.items():
        for path, role in _roles(candidates[problem], decision.leading, problem):
            roles.setdefault(path, []).append(role)
    fates |= {path: ("graded", "; ".join(dict.fromkeys(texts))) for path, texts in roles.items()}
    for problem, decision in decisions.items():
        for doubt in decision.doubts:
            fates |= {item.path: ("flagged", f"{problem}: {doubt.text}") for item in doubt.files}
    return [FileNote(path, fate, reason, owner) for path, (fate, reason) in fates.items()]


def _roles(
    found: Candidates, leading: Sequence[Candidate], problem: str
) -> Iterator[tuple[str, str]]:
    several = f", as one of {len(leading)} readings" * (len(leading) > 1)
    for reading in leading:
        yield found.item(reading).path, problem + several
        for name in reading.uses[1:]:
            yield found.folder.items[name].path, f"{problem}, with {found.item(reading).name}"
