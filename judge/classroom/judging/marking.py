"""Mark hand-ins in batches: find their programs, judge them, and record each problem's work."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress

from msgspec import Struct

from judge.classroom.choice.candidates import DiscoverHandIn, open_hand_in
from judge.classroom.choice.decision import decide
from judge.classroom.choice.exercise import Exercise
from judge.classroom.choice.record import file_notes, work_of
from judge.classroom.choice.selection import Selection
from judge.classroom.gradebook.records import FileNote, Work
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.intake.uploads import memory_needed
from judge.classroom.judging.stored import StoredJudging
from judge.discovery.programs import discover
from judge.engine.executors.local import LocalExecutor
from judge.engine.session import OnProgress
from judge.languages import Toolchains
from judge.model.program import MIB

_BATCH_BYTES = 48 * MIB
"""A batch ends at this size, because its hand-ins are all in memory while it is judged."""


class OwnedHandIn(Struct, frozen=True):
    hand_in: HandIn
    owner: str
    """The owner is the student or the team, as the list of files shows them."""
    chosen_files: Mapping[str, str]


class Marked(Struct, frozen=True):
    work: dict[str, Work]
    files: list[FileNote]
    languages: set[str]


class Marker(Struct, frozen=True):
    clues: Clues
    toolchains: Toolchains
    exercises: Mapping[str, Exercise]

    def preview(self, owned: OwnedHandIn) -> Marked:
        """Mark a hand-in as far as that is possible without running anything."""
        opened = open_hand_in(owned.hand_in, owned.chosen_files, self.clues)
        discoveries = [
            discover(folder.contents, self.toolchains, None) for folder in opened.folders
        ]
        return self._marked(
            owned, Selection(opened.candidates(discoveries), self.clues, self.exercises)
        )

    def mark(
        self,
        hand_ins: Sequence[OwnedHandIn],
        judging: StoredJudging,
        local: LocalExecutor,
        on_progress: OnProgress,
    ) -> Iterator[Marked]:
        done, total = 0, len(hand_ins) * len(self.clues.names.problems)

        def count(more: int) -> None:
            nonlocal done
            done += more
            on_progress(done, max(total, done))

        for in_memory in _batches(hand_ins):
            batch = list(self._selections(in_memory, local, judging.compile_seconds))
            total -= len(batch) * len(self.clues.names.problems)
            while wanted := [
                (selection, *pair) for _, selection in batch for pair in selection.wanted()
            ]:
                total += len(wanted)
                outcomes = judging.judge([(problem, one) for _, problem, one in wanted], count)
                for (selection, problem, candidate), outcome in zip(wanted, outcomes, strict=True):
                    selection.record(problem, candidate, outcome)
            _make_second_runs([selection for _, selection in batch], judging)
            yield from (self._marked(owned, selection) for owned, selection in batch)

    def _selections(
        self, batch: Sequence[OwnedHandIn], local: LocalExecutor, compile_seconds: float
    ) -> Iterator[tuple[OwnedHandIn, Selection]]:
        opened = [open_hand_in(owned.hand_in, owned.chosen_files, self.clues) for owned in batch]
        folders = (folder for hand_in in opened for folder in hand_in.folders)
        discoveries = local.map(
            DiscoverHandIn(f.contents, self.toolchains, compile_seconds) for f in folders
        )
        for owned, hand_in in zip(batch, opened, strict=True):
            found = hand_in.candidates([next(discoveries) for _ in hand_in.folders])
            yield owned, Selection(found, self.clues, self.exercises)

    def _marked(self, owned: OwnedHandIn, selection: Selection) -> Marked:
        decisions = {problem: decide(selection, problem) for problem in selection.by_problem}
        return Marked(
            {name: work_of(selection.by_problem[name], made) for name, made in decisions.items()},
            file_notes(selection.by_problem, decisions, self.clues, owned.owner),
            {candidate.language for made in decisions.values() for candidate in made.leaders},
        )


def _make_second_runs(selections: Sequence[Selection], judging: StoredJudging) -> None:
    """Make second runs of the failing leaders, and of the rivals that a second run helps.

    A rival is first tried on one case, because most rivals are for another problem.
    """
    failing = [(selection, one) for selection in selections for one in selection.failing_leaders()]
    rivals = [(selection, one) for selection in selections for one in selection.failing_rivals()]
    failing += compress(rivals, judging.could_pass([failure for _, failure in rivals]))
    found = judging.second_runs([failure for _, failure in failing])
    for (selection, (problem, candidate, _)), runs in zip(failing, found, strict=True):
        selection.record_second_runs(problem, candidate, runs)


def _batches(hand_ins: Iterable[OwnedHandIn]) -> Iterator[list[OwnedHandIn]]:
    batch, size = [], 0
    for owned in hand_ins:
        batch.append(owned)
        size += memory_needed(owned.hand_in)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
