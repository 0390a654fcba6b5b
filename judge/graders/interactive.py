"""Interactive problems: a solution talks to the problem's interactor, which judges it meanwhile."""

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.execution.case_execution import CaseExecution
from judge.execution.rules import JudgingRules
from judge.execution.verdict import decide
from judge.graders.checking import check_output, run_checker
from judge.graders.grader import Grader, Judgement
from judge.model.problem import Problem
from judge.model.program import Tool
from judge.model.result import CaseResult, Check, Verdict
from judge.sandbox import AnonymousFile
from judge.sandbox.interface import Dialogue
from judge.text import shorten, visible

_TRANSCRIPT_LINES = 8


class InteractiveGrader(Grader):
    name = "interactive"
    has_fixed_input = False

    def claims(self, problem: Problem) -> bool:
        return problem.interactive

    def decide(self, execution: CaseExecution) -> Judgement:
        return _talk(execution, _interactor(execution).then)

    def needs_answers(self, rules: JudgingRules) -> bool:
        """Only a checker that comes after the interactor reads an answer."""
        return len(rules.checkers) > 1

    def answer(self, execution: CaseExecution) -> bytes:
        """The answer is what the interactor writes for its checker during the dialogue."""
        with execution.worker.sandbox.temporary_folder() as folder:
            case = replace(execution.case, answer=folder / "empty")
            case.answer.touch()
            judgement = _talk(replace(execution, case=case), checker=None)
        if judgement.verdict is not Verdict.AC:
            result, name = self.explain(execution, judgement), execution.program.source.name
            raise JudgeError(f"the reference {name} gets {result.verdict}: {result.message}")
        return _interactor_output(execution)

    def explain(self, execution: CaseExecution, judgement: Judgement) -> CaseResult:
        result = super().explain(execution, judgement)
        if result.verdict is Verdict.AC:
            return result
        if result.verdict is Verdict.WA and judgement.outcome.exit_code:
            # It crashed only because the interactor had stopped answering.
            result = replace(result, hint=None, stderr="")
        return replace(result, transcript=judgement.transcript)


def _talk(execution: CaseExecution, checker: Tool | None) -> Judgement:
    """Run the solution with the interactor. A `checker` then reads what the interactor wrote."""
    from concurrent.futures import ThreadPoolExecutor

    worker, limits = execution.worker, execution.limits
    worker.build_tool("interactor", _interactor(execution).program)
    with worker.sandbox.dialogue(limits.output_bytes) as dialogue, ThreadPoolExecutor(1) as thread:
        interaction = thread.submit(_run_interactor, execution, dialogue)
        try:
            outcome = execution.start(dialogue.submission.stdin, dialogue.submission.stdout)
        finally:
            dialogue.submission.release()
    check, judged_first = interaction.result(), dialogue.first_to_end is dialogue.interactor
    if checker and check == Check(Verdict.AC):
        check, judged_first = _check_interactor_output(execution, checker), False
    verdict = decide(
        outcome,
        limits,
        check.verdict,
        refused_memory=execution.was_refused_memory(outcome),
        judged_first=judged_first,
    )
    return Judgement(verdict, outcome, check, _transcript(dialogue))


def _run_interactor(execution: CaseExecution, dialogue: Dialogue) -> Check:
    side, is_accepted = dialogue.interactor, False
    try:
        streams = side.stdin, side.stdout
        check = run_checker(
            execution.worker, execution.rules, execution.case, execution.given, streams
        )
        is_accepted = check.verdict is Verdict.AC
        return check
    finally:
        side.release()
        # If the solution closed its output first, it may be about to exit. It is then not stopped,
        # so that a crash still counts.
        if dialogue.first_to_end is not dialogue.submission:
            dialogue.submission.stdout.is_abandoned = not is_accepted


def _check_interactor_output(execution: CaseExecution, checker: Tool) -> Check:
    rules = replace(execution.rules, checker=checker)
    with AnonymousFile.holding([_interactor_output(execution)]) as output:
        return check_output(execution.worker, rules, execution.case, execution.given, output)


def _interactor_output(execution: CaseExecution) -> bytes:
    """Return the file that the interactor wrote for a checker in its last run on this worker."""
    from judge.formats.conventions import convention_of

    interactor = _interactor(execution)
    runner = execution.worker.runner_for("interactor", interactor.program)
    return runner.read_scratch(convention_of(interactor).interactor_output, -1)


def _interactor(execution: CaseExecution) -> Tool:
    assert execution.rules.checker
    return execution.rules.checker


def _transcript(dialogue: Dialogue) -> str:
    lines = []
    for side, message in dialogue.transcript:
        speaker = "judge" if side is dialogue.interactor else "you"
        lines += [f"{speaker:>5}: {shorten(visible(line), 70)}" for line in message.splitlines()]
    return "\n".join(lines[-_TRANSCRIPT_LINES:])
