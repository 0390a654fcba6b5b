"""Flag a program that seems to work against the unit tests, whatever it earns."""

from collections.abc import Iterator, Sequence

from judge.classroom.choice.candidates import Candidates, FlaggedFiles
from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.discovery.candidate import Candidate
from judge.model.result import RunResult
from judge.report.as_json import points
from judge.report.causes import noted_suspicions

_MAX_TRICKS = 5


def flags_of_tricks(
    found: Candidates, candidate: Candidate, results: Sequence[RunResult]
) -> Iterator[FlaggedFiles]:
    """`results` are those of the program's first run, and then of its second runs."""
    label, parts = found.label(candidate), []
    for suspicion in noted_suspicions(results)[:_MAX_TRICKS]:
        place, trick = suspicion.place, suspicion.trick.value
        if place:
            parts.append(
                Flag.of(FlagKind.TRICK_AT_LINE, file=place.file, line=place.line, trick=trick)
            )
        else:
            parts.append(Flag.of(FlagKind.TRICK, file=label, trick=trick))
    if parts:
        score, most = points(results[0].score), points(results[0].max_score)
        parts.append(Flag.of(FlagKind.WOULD_EARN, file=label, score=score, max_score=most))
        yield FlaggedFiles(Flag.of(FlagKind.MAY_FOOL_TESTS, *parts), (found.item(candidate),))
