"""More runs of a case that ended badly, to tell its author how far it had come."""

import contextlib

from msgspec.structs import replace

from judge.engine.session import Session
from judge.engine.tasks.crash_puzzle import CrashPuzzle
from judge.engine.tasks.job import Job
from judge.errors import JudgeError, UsageError
from judge.languages import family_of
from judge.model.diagnosis import Printed
from judge.model.program import Program
from judge.model.result import CaseResult, RunResult, Verdict


def followed_up(
    session: Session, program: Program, result: RunResult, shown_lines: int, *, is_patient: bool
) -> RunResult:
    """No verdict changes. Only a user who `is_patient` waits for a limit a second time."""
    failure = result.failure
    if not (failure and failure.cause and (printed := failure.printed)):
        return result
    rules = replace(session.rules, shown_lines=shown_lines)
    job = Job(program, rules, (result.case_named(failure.name),), is_second_run=True)
    if not printed.is_whole and (is_patient or not failure.cause.was_stopped):
        printed = _unbuffered(session, job, failure) or printed
    is_past_the_last = printed.is_whole and 0 < printed.puzzle_count == printed.puzzles_printed
    may_have_puzzles = printed.puzzle_count or not job.cases[0].is_judged
    if failure.verdict is Verdict.RE and may_have_puzzles and not is_past_the_last:
        with contextlib.suppress(JudgeError, UsageError):  # the report is good without it
            found = session.executor.run(CrashPuzzle(job, failure.cause, session.validator))
            if found and found[0].index + 1 >= printed.puzzles_printed:
                printed = replace(
                    printed, puzzle=found[0], puzzle_count=found[1], was_isolated=True
                )
    return result.with_cases(lambda c: replace(c, printed=printed) if c is failure else c)


def _unbuffered(session: Session, job: Job, failure: CaseResult) -> Printed | None:
    if not (program := family_of(job.program.language).unbuffered(job.program)):
        return None
    again = session.executor.run(replace(job, program=program, is_unbuffered=True)).cases
    return again[0].printed if again and again[0].verdict is failure.verdict else None
