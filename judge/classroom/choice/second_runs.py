"""What the second runs of a hand-in's programs mean for its grade."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge.classroom.choice.candidates import Candidates
from judge.discovery.candidate import Candidate
from judge.model.result import RunResult, SecondRun, is_more
from judge.report.as_json import points


def second_runs_that_count(
    found: Candidates,
    leading: Sequence[Candidate],
    judged: Sequence[tuple[Candidate, RunResult]],
    runs_of: Mapping[str, Sequence[SecondRun]],
) -> Iterator[SecondRun]:
    """`runs_of` has the second runs of each reading, by its label.

    A better run gives a score only if it does not matter which program is meant. Otherwise it is
    only a reason to ask, for the better result never wins by itself.
    """
    best = {
        reading.label: max([result.score or 0, *_scores(runs_of.get(reading.label, ()))])
        for reading, result in judged
    }
    assured = min((best[one.label] for one in leading if one.label in best), default=0)
    for reading, _ in judged:
        label, leads = found.label(reading), reading in leading
        for run in runs_of.get(reading.label, ()):
            if not run.result:
                if leads:
                    yield run
            elif is_more(run.result.score, assured):
                earned = f"{label} would earn {points(run.result.score)}, if that file is meant"
                yield SecondRun(run.obstacles, None, (earned, *run.details))
            elif reading in leading[:1]:
                yield replace(run, result=replace(run.result, submission=found.item(reading).name))


def _scores(runs: Sequence[SecondRun]) -> list[float]:
    return [run.result.score or 0 for run in runs if run.result]
