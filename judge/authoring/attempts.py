"""Try a solution on an input that the problem does not have."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.generator import REPLAY, Draw, Generator
from judge.engine.tasks.job import Job
from judge.engine.tasks.tools import Solver, Validator
from judge.engine.tasks.worker import Worker
from judge.errors import JudgeError
from judge.hashing import digest
from judge.model.diagnosis import Kind
from judge.model.problem import Recipe
from judge.model.result import CaseResult, Verdict


class Failure(Struct, frozen=True):
    text: bytes
    answer: bytes
    result: CaseResult

    @property
    def kind(self) -> tuple[Verdict, tuple[Kind, str] | None]:
        """A crash must stay the same exception, or shrinking slides off to another bug."""
        verdict, cause = self.result.verdict, self.result.cause
        return verdict, (cause.kind, cause.name) if cause and verdict is Verdict.RE else None


class Target(Struct, frozen=True):
    """The solution, and the problem's programs that make, check and answer an input for it."""

    job: Job
    """Its one case has the flags with which a new input is validated and judged."""
    generator: Generator
    validator: Validator
    solver: Solver

    def complaint(self, worker: Worker, text: bytes) -> str | None:
        return self.validator.check(worker, text, self.job.cases[0].validator_arguments).complaint

    def failure_on(self, worker: Worker, text: bytes) -> Failure | None:
        answer = self.solver.answer(worker, text)
        with worker.sandbox.temporary_folder() as folder:
            case = replace(self.job.cases[0], input=folder / "in", answer=folder / "ans")
            case.input.write_bytes(text)
            case.answer.write_bytes(answer)
            (result,) = replace(self.job, cases=(case,)).run(worker).cases
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        return None if result.verdict is Verdict.AC else Failure(text, answer, result)


class TryDraw(Struct, frozen=True):
    target: Target
    recipe: Recipe
    cap: int
    passed: frozenset[str]
    """Digests of inputs that need no second try."""

    def run(self, worker: Worker) -> tuple[Draw, Failure | None] | None:
        """None if the input is of no use."""
        draw = self.target.generator.draw(worker, self.recipe, self.cap)
        if digest([draw.text]) in self.passed:
            return None
        if complaint := self.target.complaint(worker, draw.text):
            if self.cap:  # small choices can meet in a way that the generator never does by itself
                return None
            raise JudgeError(
                "the validator refuses the input of generator.py "
                f"{' '.join(self.recipe.arguments)}: {complaint}"
            )
        failure = self.target.failure_on(worker, draw.text)
        if failure and failure.result.doubtful:
            failure = self.target.failure_on(worker, draw.text)
        return draw, failure


class TryText(Struct, frozen=True):
    target: Target
    text: bytes

    def run(self, worker: Worker) -> Failure | None:
        """None also if the input is not valid."""
        is_valid = not self.target.complaint(worker, self.text)
        return self.target.failure_on(worker, self.text) if is_valid else None


class Replay(Struct, frozen=True):
    generator: Generator
    recipe: Recipe
    choices: Sequence[int]

    def run(self, worker: Worker) -> Draw:
        return self.generator.draw(worker, self.recipe, REPLAY, self.choices)
