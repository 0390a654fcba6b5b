"""Ask a program's language what may have stood in its way."""

from msgspec import Struct

from judge.engine.tasks.worker import Worker
from judge.errors import JudgeError
from judge.languages import family_of
from judge.languages.examination import Examination, Failure
from judge.model.diagnosis import CompileError
from judge.model.program import Limits, Program
from judge.model.result import CaseResult


class Examine(Struct, frozen=True):
    program: Program
    limits: Limits
    compile_error: CompileError | None
    failed_cases: tuple[CaseResult, ...]

    def run(self, worker: Worker) -> Examination | str:
        """A text says why the judge failed. That must not end the work on a whole class."""
        try:
            return self._examination(worker)
        except (JudgeError, OSError) as error:
            return str(error)

    def _examination(self, worker: Worker) -> Examination:
        program = self.program
        failure = Failure(
            program,
            self.compile_error or worker.build("submission", program, self.limits),
            self.failed_cases,
            worker.runner("compiler", program.language),
            self.limits.compile_seconds,
        )
        return family_of(program.language).examine(failure)
