"""Function exercises: the problem's `driver.py` is the program, and it imports the solution."""

from msgspec.structs import replace

from judge.errors import UsageError
from judge.execution.case_execution import CaseExecution
from judge.formats.cases import read_whole
from judge.graders.grader import Grader, Judgement
from judge.graders.interactive import InteractiveGrader
from judge.graders.standard import StandardGrader
from judge.model.diagnosis import DriverFault
from judge.model.problem import Problem
from judge.model.program import Harness, Program
from judge.model.result import CaseResult, Verdict


class _ThroughDriver(Grader):
    """Adds a driver to another grader, which then judges the driver's input and output."""

    def claims(self, problem: Problem) -> bool:
        return bool(problem.driver)

    def harness(self, problem: Problem) -> Harness:
        from judge.languages.python.driver import parse_driver

        assert problem.driver
        driver = parse_driver(read_whole(problem.driver), problem.driver)
        return Harness(driver, problem.ignores_prompts)

    def prepare(self, problem: Problem, program: Program) -> Program:
        source, language = program.source, program.language
        if language.family != "python":
            raise UsageError(
                f"{source.name} is in {language.name}, but {problem.name} is tested through "
                "its driver.py, which can import only Python. Write it in Python."
            )
        assert problem.driver
        if not source.harness and read_whole(problem.driver).split() == source.main_text.split():
            raise UsageError(
                f"{source.name} is the driver of {problem.name}, which judge runs by itself. "
                "Name the file that has your functions."
            )
        return program

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        """A crash that is the driver's own fault is a judge error, and never the student's."""
        result = super().explain(execution, judgement)
        if result.driver_fault is not DriverFault.DRIVER:
            return result
        message = f"driver.py failed: {result.message}"
        return replace(
            result, verdict=Verdict.JE, message=message, team_message=None, mismatch=None
        )


class FunctionGrader(_ThroughDriver, StandardGrader):
    name = "function"


class InteractiveFunctionGrader(_ThroughDriver, InteractiveGrader):
    name = "interactive function"

    def claims(self, problem: Problem) -> bool:
        return bool(problem.driver) and problem.interactive
