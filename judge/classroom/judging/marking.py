"""Take hand-ins through judging, a batch at a time, to what each comes to on each problem."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from judge.classroom.choice.account import file_notes, work_of
from judge.classroom.choice.candidates import find_candidates
from judge.classroom.choice.decision import Choice
from judge.classroom.gradebook.records import FileNote, Work
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.classroom.judging.stored import StoredJudging
from judge.engine.local import LocalExecutor
from judge.engine.session import OnProgress
from judge.engine.worker import Worker
from judge.languages import Toolchains
from judge.model.program import MIB, Language
from judge.sandbox import Runner

_BATCH_BYTES = 48 * MIB
"""Hand-ins are held in memory only while they are judged."""


class OwnedHandIn(Struct, frozen=True):
    hand_in: HandIn
    owner: str
    """The student or team, as the list of files shows them."""
    chosen_files: Mapping[str, str]


class Marked(Struct, frozen=True):
    work: dict[str, Work]
    files: list[FileNote]
    languages: set[str]


class Marker(Struct, frozen=True):
    clues: Clues
    toolchains: Toolchains

    def preview(self, task: OwnedHandIn) -> Marked:
        """All that can be said without running anything."""
        return self._marked(task, self._choice(task, None))

    def mark(
        self,
        tasks: Sequence[OwnedHandIn],
        judging: StoredJudging,
        local: LocalExecutor,
        on_progress: OnProgress,
    ) -> Iterator[Marked]:
        def prepare(worker: Worker, task: OwnedHandIn) -> tuple[OwnedHandIn, Choice]:
            return task, self._choice(task, lambda language: worker.runner("compiler", language))

        done, total = 0, len(tasks) * len(self.clues.names.problems)

        def count(more: int) -> None:
            nonlocal done
            done += more
            on_progress(done, max(total, done))

        for tasks_at_hand in _batches(tasks):
            batch = list(local.map(prepare, tasks_at_hand))
            total -= len(batch) * len(self.clues.names.problems)
            while wanted := [(choice, *pair) for _, choice in batch for pair in choice.wanted()]:
                total += len(wanted)
                outcomes = judging.judge([(problem, r) for _, problem, r in wanted], count)
                for (choice, problem, reading), outcome in zip(wanted, outcomes, strict=True):
                    choice.record(problem, reading, outcome)
            yield from (self._marked(task, choice) for task, choice in batch)

    def _choice(self, task: OwnedHandIn, runner_for: Callable[[Language], Runner] | None) -> Choice:
        clues, toolchains = self.clues, self.toolchains
        found = find_candidates(task.hand_in, task.chosen_files, clues, toolchains, runner_for)
        return Choice(found, clues)

    def _marked(self, task: OwnedHandIn, choice: Choice) -> Marked:
        decisions = {problem: choice.decide(problem) for problem in choice.candidates}
        return Marked(
            {name: work_of(choice.candidates[name], made) for name, made in decisions.items()},
            file_notes(choice.candidates, decisions, self.clues, task.owner),
            {reading.language for made in decisions.values() for reading in made.leading},
        )


def _batches(tasks: Iterable[OwnedHandIn]) -> Iterator[list[OwnedHandIn]]:
    batch, size = [], 0
    for task in tasks:
        batch.append(task)
        # What a zip unpacks to is not known yet: text shrinks to a quarter.
        size += sum(item.size * (4 if item.is_zip else 1) for item in task.hand_in.items)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
