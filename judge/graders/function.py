"""Function exercises: the problem's driver is the program, and it calls the solution.

`driver.py` imports the solution. A driver in C, C++ or Java is built with it.
"""

from msgspec.structs import replace

from judge.errors import UsageError
from judge.execution.case_execution import CaseExecution
from judge.formats.cases import read_whole
from judge.graders.grader import Grader, Judgement
from judge.graders.interactive import InteractiveGrader
from judge.graders.standard import StandardGrader
from judge.languages import make_program
from judge.model.diagnosis import DriverFault
from judge.model.problem import Problem
from judge.model.program import Harness, Program, Source
from judge.model.result import CaseResult, Verdict


class _ThroughDriver(Grader):
    """Adds a driver to another grader, which then judges the driver's input and output."""

    def claims(self, problem: Problem) -> bool:
        return bool(problem.drivers)

    def harness(self, problem: Problem) -> Harness | None:
        if not problem.driver:
            return None
        from judge.languages.python.driver import parse_driver

        driver = parse_driver(read_whole(problem.driver), problem.driver)
        return Harness(driver, problem.ignores_prompts)

    def prepare(self, problem: Problem, program: Program) -> Program:
        source, language = program.source, program.language
        if language.family == "python" and problem.driver:
            if not source.harness:
                _refuse_copy(problem, source, read_whole(problem.driver))
            return program
        for driver in problem.compiled_drivers:
            if driver.serves(language.name, language.family):
                _refuse_copy(problem, source, driver.text)
                return make_program(replace(source, compiled_driver=driver), language)
        raise UsageError(_no_driver_for(program, problem))

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        """A crash that is the driver's own fault is a judge error, and never the student's."""
        result = super().explain(execution, judgement)
        if result.driver_fault is not DriverFault.DRIVER:
            return result
        message = f"driver.py failed: {result.message}"
        return replace(
            result, verdict=Verdict.JE, message=message, team_message=None, mismatch=None
        )


def _refuse_copy(problem: Problem, source: Source, driver_text: bytes) -> None:
    if driver_text.split() == source.main_text.split():
        raise UsageError(
            f"{source.name} is the driver of {problem.name}, which judge runs by itself. "
            "Name the file that has your functions."
        )


def _no_driver_for(program: Program, problem: Problem) -> str:
    languages = ["Python"] if problem.driver else []
    languages += (driver.language_name for driver in problem.compiled_drivers)
    known, drivers = " or ".join(languages), ", ".join(path.name for path in problem.drivers)
    return (
        f"{program.source.name} is in {program.language.name}, but {problem.name} is tested "
        f"through its {drivers}, which can call only {known}. Write it in {known}."
    )


class FunctionGrader(_ThroughDriver, StandardGrader):
    name = "function"


class InteractiveFunctionGrader(_ThroughDriver, InteractiveGrader):
    name = "interactive function"

    def claims(self, problem: Problem) -> bool:
        return bool(problem.drivers) and problem.interactive
