"""Find out whether our JDK or the sandbox made a solution fail its JUnit tests."""

from msgspec.structs import replace

from judge.languages.examination import Examination, Failure
from judge.languages.java.examining import examine
from judge.languages.java.junit.building import left_out_of
from judge.model.diagnosis import CompileError


def examine_tested(failure: Failure) -> Examination:
    """Examine the runs, and also the build if it had to leave out a source."""
    found = examine(failure)
    if isinstance(failure.built, CompileError):
        return found
    error = next(iter(left_out_of(failure.built).values()), None)
    if not error:
        return found
    of_build = examine(replace(failure, built=error))
    return replace(found, lacks=of_build.lacks + found.lacks, variants=of_build.variants)
