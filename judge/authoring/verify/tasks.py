"""The checks that a worker runs, on one program or case each. Each returns its fault, or None."""

from msgspec import Struct

from judge.errors import JudgeError
from judge.execution.rules import JudgingRules
from judge.execution.worker import Worker
from judge.formats.cases import read_data, read_whole
from judge.graders.checking import check_output, require_printable_answer
from judge.graders.registry import grader_of
from judge.inputs.generator import Generator
from judge.model.problem import Case, Recipe
from judge.model.program import Program
from judge.model.result import Verdict
from judge.sandbox import AnonymousFile


class CheckBuild(Struct, frozen=True):
    """Checks that one of the problem's own programs compiles."""

    role: str
    program: Program

    def run(self, worker: Worker) -> str | None:
        try:
            worker.build_tool(self.role, self.program)
        except JudgeError as error:
            return str(error)
        return None


class CheckAnswerSize(Struct, frozen=True):
    rules: JudgingRules
    case: Case

    def run(self, worker: Worker) -> str | None:
        # An interactive problem's answer file is not an expected output.
        if not grader_of(self.rules).has_fixed_input:
            return None
        try:
            require_printable_answer(worker, self.rules, self.case)
        except JudgeError as error:
            return str(error)
        return None


class Remake(Struct, frozen=True):
    """Checks that two runs of the generator give the same input, and that it is the stored one."""

    generator: Generator
    recipe: Recipe
    case: Case | None
    is_known_stale: bool
    """True if a warning has reported the data as stale already, once for all cases."""

    def run(self, worker: Worker) -> str | None:
        name = self.recipe.name
        made, again = (self.generator.make_input(worker, self.recipe) for _ in range(2))
        if made != again:
            return (
                f"the generator is not deterministic: {name} came out differently on a second "
                "run. Take all randomness from its seed"
            )
        if self.is_known_stale or (self.case and read_whole(self.case.input) == made):
            return None
        return f"{name} is stale: it is not what the plan makes. Run judge generate"


class TryChecker(Struct, frozen=True):
    """Checks that the checker refuses a wrong output, and does not fail on it."""

    rules: JudgingRules
    case: Case
    description: str
    output: bytes
    only_runs: bool = False
    """True to check only that the checker gives a verdict, whichever it is."""

    def run(self, worker: Worker) -> str | None:
        case, what = self.case, f"{self.description} for {self.case.name}"
        with (
            AnonymousFile.holding(read_data(case.input)) as given,
            AnonymousFile.holding([self.output]) as got,
        ):
            try:
                verdict = check_output(worker, self.rules, case, given, got).verdict
            except JudgeError as error:
                return f"on {what}, {error}"
        if self.only_runs:
            return None
        is_right = self.output.split() == read_whole(case.answer).split()
        return f"it accepts {what}" if verdict is Verdict.AC and not is_right else None
