"""An answer that no program may print is the setter's error, never a submission's."""

import os

from judge.engine.rules import JudgingRules
from judge.engine.tasks.checking import check_output
from judge.engine.tasks.worker import Worker
from judge.errors import JudgeError
from judge.formats.cases import read_data
from judge.model.problem import Case
from judge.model.program import MIB
from judge.model.result import Verdict
from judge.sandbox import AnonymousFile, MachineError


def require_printable_answer(worker: Worker, rules: JudgingRules, case: Case) -> None:
    """Costs one `stat`, unless the answer's file is larger than the output limit."""
    limits = rules.limits
    if rules.interactive or os.path.getsize(case.answer) <= limits.output_bytes:
        return
    size = sum(map(len, read_data(case.answer, raw=case.is_raw)))  # CRLF or UTF-16 is not printed
    if size > limits.output_bytes and (not rules.checker or _is_output(worker, rules, case)):
        raise JudgeError(
            f"the answer of {case.name} has {size:,} bytes, more than the output limit of "
            f"{limits.output_mb:g} MiB. The problem's setter must raise limits.output in "
            f"problem.yaml to {size // MIB + 1} or more"
        )


def _is_output(worker: Worker, rules: JudgingRules, case: Case) -> bool:
    """A checker's answer file may hold anything, so only the checker knows."""
    with (
        AnonymousFile.holding(read_data(case.input)) as given,
        AnonymousFile.holding(read_data(case.answer)) as answer,
    ):
        try:
            return check_output(worker, rules, case, given, answer).verdict is Verdict.AC
        except MachineError:
            raise
        except JudgeError:
            return False
