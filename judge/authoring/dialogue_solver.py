"""The answer file of an interactive problem's case."""

from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.session import Session
from judge.engine.tasks.checking import interactor_output
from judge.engine.tasks.job import Job
from judge.engine.tasks.worker import TOOL_LIMITS, Worker
from judge.errors import JudgeError, UsageError
from judge.model.problem import Case
from judge.model.result import Verdict


class DialogueSolver(Struct, frozen=True):
    """It is what the interactor writes for its checker, talking to the reference; else empty."""

    job: Job | None

    @classmethod
    def of(cls, session: Session) -> Self:
        problem, interactor = session.problem, session.rules.checker
        if not (interactor and interactor.then):
            return cls(None)
        if not problem.authoring.references:
            raise UsageError(
                f"the checker of {problem.name} needs answers. Put a solver in "
                f"reference/{problem.name}/."
            )
        rules = replace(session.rules, limits=TOOL_LIMITS, checker=replace(interactor, then=None))
        return cls(
            Job(
                session.solution(problem.authoring.references[0]),
                rules,
                (Case("", Path(), Path()),),
            )
        )

    def answer(self, worker: Worker, text: bytes) -> bytes:
        if not (job := self.job):
            return b""
        assert job.rules.checker
        worker.build_tool("reference", job.program)
        result = job.run_on(worker, text, b"")
        if result.verdict is not Verdict.AC:
            name = job.program.source.name
            raise JudgeError(f"the reference {name} gets {result.verdict}: {result.message}")
        return interactor_output(worker, job.rules.checker)
