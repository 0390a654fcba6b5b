"""Confirm a hint by experiment: mend one usual mistake, and see whether the case then passes."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from judge.diagnose.hints import hints_of
from judge.diagnose.hints.language import NO_FINAL_NEWLINE
from judge.engine.tasks.job import Job
from judge.engine.tasks.worker import Worker
from judge.formats.cases import read_data
from judge.languages.places import escaped, place_in
from judge.languages.sources import with_file
from judge.model.diagnosis import Hint, Notice
from judge.model.problem import Case
from judge.model.result import Verdict

_CONFIRMATIONS = 3
"""A program may fail only by chance."""


class TryUsualFixes(Struct, frozen=True):
    job: Job
    """Of the case that failed, and then of some others, which a mended program must pass too."""
    verdict: Verdict

    def run(self, worker: Worker) -> tuple[Hint, Notice | None] | None:
        if self._passes_with_final_newline(worker):
            return NO_FINAL_NEWLINE, None
        source, language = self.job.program.source, self.job.program.language
        for mend in hints_of(language).fixes(source) if self.verdict is Verdict.WA else ():
            job = replace(self.job, program=with_file(self.job.program, source.entry, mend.text))
            if self._makes_the_difference(
                worker, partial(_passes, worker, job, job.cases[0])
            ) and all(_passes(worker, job, case) for case in job.cases[1:]):
                place = escaped(place_in(source, source.entry, mend.line))
                return mend.hint, Notice("", mend.hint.label, place) if place else None
        return None

    def _makes_the_difference(self, worker: Worker, passes: Callable[[], bool]) -> bool:
        job = self.job
        return all(
            passes() and not _passes(worker, job, job.cases[0]) for _ in range(_CONFIRMATIONS)
        )

    def _passes_with_final_newline(self, worker: Worker) -> bool:
        case = self.job.cases[0]
        text = b"".join(read_data(case.input, raw=case.is_raw))
        if text[-1:] in (b"", b"\n"):
            return False
        answer = b"".join(read_data(case.answer, raw=case.is_raw))
        return self._makes_the_difference(
            worker, lambda: self.job.run_on(worker, text + b"\n", answer).verdict is Verdict.AC
        )


def _passes(worker: Worker, job: Job, case: Case) -> bool:
    return [one.verdict for one in replace(job, cases=(case,)).run(worker).cases] == [Verdict.AC]
