"""Confirm a hint by experiment: mend one usual mistake, and see whether the case then passes."""

from msgspec import Struct
from msgspec.structs import replace

from judge.diagnose.hints import hints_of
from judge.diagnose.hints.language import NO_FINAL_NEWLINE
from judge.engine.tasks.job import Job
from judge.engine.tasks.worker import Worker
from judge.formats.cases import read_data
from judge.languages import make_program
from judge.languages.places import escaped, place_in
from judge.model.diagnosis import Hint, Notice
from judge.model.result import Verdict


class Trials(Struct, frozen=True):
    job: Job
    """Of the case that failed, and then of some that passed, which a mended program must too."""
    verdict: Verdict

    def run(self, worker: Worker) -> tuple[Hint, Notice | None] | None:
        if self._passes_with_final_newline(worker):
            return NO_FINAL_NEWLINE, None
        source, language = self.job.program.source, self.job.program.language
        for trial in hints_of(language).trials(source) if self.verdict is Verdict.WA else ():
            files = tuple((dict(source.files) | {source.entry: trial.text}).items())
            mended = make_program(replace(source, files=files), language)
            results = replace(self.job, program=mended).run(worker).cases
            if results and all(result.verdict is Verdict.AC for result in results):
                place = escaped(place_in(source, source.entry, trial.line))
                return trial.hint, Notice("", trial.hint.label, place) if place else None
        return None

    def _passes_with_final_newline(self, worker: Worker) -> bool:
        case = self.job.cases[0]
        text = b"".join(read_data(case.input, raw=case.is_raw))
        if text[-1:] in (b"", b"\n"):
            return False
        answer = b"".join(read_data(case.answer, raw=case.is_raw))
        return self.job.run_on(worker, text + b"\n", answer).verdict is Verdict.AC
