"""Try a solution on an input that the problem does not have."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.session import Session
from judge.engine.tasks.job import Job
from judge.engine.tasks.solver import Solver
from judge.engine.tasks.validation import Validator
from judge.errors import JudgeError
from judge.execution.worker import ToolError, Worker
from judge.hashing import digest
from judge.inputs.generator import REPLAY, Draw, Generator
from judge.model.diagnosis import Kind
from judge.model.problem import Recipe
from judge.model.program import Program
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


class Unanswered(JudgeError):
    """The solver failed on the input `text`."""

    def __init__(self, message: str, verdict: Verdict, text: bytes) -> None:
        super().__init__(message, verdict, text)
        self.message, self.verdict, self.text = message, verdict, text

    def __str__(self) -> str:
        return self.message


class InvalidDraw(JudgeError):
    pass


class Target(Struct, frozen=True):
    """The solution, and the problem's programs that make, check and answer an input for it."""

    job: Job
    """Its one case has the flags with which a new input is judged."""
    generator: Generator
    validator: Validator
    solver: Solver

    @classmethod
    def of(cls, session: Session, program: Program, shown_lines: int = 0) -> Self:
        rules = replace(session.rules, shown_lines=shown_lines)
        job = Job(program, rules, session.problem.cases[-1:])
        return cls(job, Generator.of(session), session.validator, session.solver)

    def complaint(self, worker: Worker, text: bytes) -> str | None:
        return self.validator.check(worker, text, self.job.cases[0]).complaint

    def answer(self, worker: Worker, text: bytes) -> bytes:
        return self.solver.answer(worker, text, self.job.cases[0])

    def failure_on(self, worker: Worker, text: bytes) -> Failure | None:
        try:
            answer = self.answer(worker, text)
        except ToolError as error:
            raise Unanswered(str(error), error.verdict, text) from None
        result = self.job.run_on(worker, text, answer)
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
        if not draw.text.strip() and self.target.generator.is_users:
            raise InvalidDraw(f"{self.target.generator.name} printed nothing")
        if digest([draw.text]) in self.passed:
            return None
        if complaint := self.target.complaint(worker, draw.text):
            if self.cap:  # small choices can meet in a way that the generator never does by itself
                return None
            command = " ".join(self.target.generator.command(self.recipe))
            raise InvalidDraw(f"the validator refuses the input of {command}: {complaint}")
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
