"""An answer that no program may print is the setter's error, never a submission's."""

import os

from judge.engine.checking import check_output
from judge.engine.job import Standard
from judge.engine.station import Station
from judge.errors import JudgeError
from judge.formats.cases import read_data
from judge.model import MIB, Case, Verdict
from judge.sandbox import Spool


def require_printable_answer(station: Station, standard: Standard, case: Case) -> None:
    """Costs one `stat`, unless the answer's file is larger than the output limit."""
    limits = standard.limits
    if standard.interactive or os.path.getsize(case.answer) <= limits.output_bytes:
        return
    size = sum(map(len, read_data(case.answer, raw=case.is_raw)))  # CRLF or UTF-16 is not printed
    if size > limits.output_bytes and (not standard.checker or _is_output(station, standard, case)):
        raise JudgeError(
            f"the answer of {case.name} has {size:,} bytes, more than the output limit of "
            f"{limits.output_mb:g} MiB. The problem's setter must raise limits.output in "
            f"problem.yaml to {size // MIB + 1} or more"
        )


def _is_output(station: Station, standard: Standard, case: Case) -> bool:
    """A checker's answer file may hold anything, so only the checker knows."""
    with (
        Spool.holding(read_data(case.input)) as given,
        Spool.holding(read_data(case.answer)) as answer,
    ):
        try:
            return check_output(station, standard, case, given, answer).verdict is Verdict.AC
        except JudgeError:
            return False
