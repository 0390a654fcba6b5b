"""Grade a prepared class, for `judge grade` and `judge regrade`: judge, save, score and write."""

from collections.abc import Callable

from msgspec.structs import replace

from judge.classroom.assignment import ASSIGNMENT_FILE
from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.changes import GradeChange
from judge.classroom.gradebook.entries import Entry
from judge.classroom.gradebook.journal import Journal
from judge.classroom.gradebook.overrides_csv import ensure_overrides_file, read_overrides
from judge.classroom.gradebook.recording import record_rows, row_entries
from judge.classroom.gradebook.records import Grade
from judge.classroom.gradebook.saved import (
    GRADEBOOK_FILE,
    last_gradebook,
    load_gradebook,
    reusable_from,
    save_gradebook,
)
from judge.classroom.gradebook.scores import Scored, Scorer
from judge.classroom.gradebook.store import Store, open_store
from judge.classroom.judging.whole_class import ClassToJudge, GradeOptions, judge_class
from judge.classroom.out_folder import file_version, locked, writing
from judge.classroom.output.files import stamp_of, withdraw_uploads, write_outputs
from judge.classroom.preparation.prepare import PreparedClass, changed_part, merged
from judge.classroom.safekeeping import keep_settings
from judge.engine.opening import confine
from judge.engine.session import OnProgress
from judge.errors import JudgeError, UsageError
from judge.sandbox import Sandbox
from judge.similarity import lexers_version


def preview(prepared: PreparedClass) -> tuple[Gradebook, tuple[Grade, ...]]:
    """Grade without running anything. Only flags that do not depend on a result are shown."""
    book = prepared.gradebook(list(map(prepared.marker.preview, prepared.owned)))
    return book, Scorer(book).score(prepared.entries.values()).grades


def grade(
    prepared: PreparedClass,
    options: GradeOptions,
    on_progress: OnProgress,
    on_notice: Callable[[str], None],
) -> tuple[Scored, list[GradeChange]]:
    out, sandbox = prepared.out, _sandbox(prepared, options)
    with locked(out):
        seconds = prepared.assignment.explain or None
        judged = _judge(prepared, sandbox, options, on_progress, on_notice, seconds)
        with writing(out):
            entries, stamp = _save(prepared, judged)
            book = load_gradebook(out)  # so that the outputs hold nothing that was not saved
            scored = Scorer(book).score(entries.values())
            return scored, write_outputs(out, scored, stamp)


def update_gradebook(prepared: PreparedClass, options: GradeOptions, old: Gradebook | None) -> None:
    """Judge and save as `grade` does, for a caller who holds the lock and writes the outputs.

    This does not search for suspect lines. With the `old` gradebook, a student for whom nothing has
    changed keeps their results.
    """
    sandbox, seconds = _sandbox(prepared, options), 0 if prepared.assignment.explain else None

    def judged(some: PreparedClass) -> Gradebook:
        return _judge(some, sandbox, options, lambda *_: None, lambda _: None, seconds)

    book = (old and merged(prepared, old, judged(changed_part(prepared, old)))) or judged(prepared)
    with writing(prepared.out):
        _save(prepared, book)


def _save(prepared: PreparedClass, book: Gradebook) -> tuple[dict[str, Entry], str]:
    """Save the gradebook. Return the decisions in force, and the content for `STAMP_FILE`.

    The caller must hold the `writing` lock.

    A person may have made decisions during judging, so the decisions are read again. New rows of
    `overrides.csv` are recorded first, while the old gradebook, on which they are based, still
    exists.
    """
    out, journal = prepared.out, Journal(prepared.out)
    rows = read_overrides(out, book.maxima, lambda _: None, prepared.assignment.encoding)
    wanted = row_entries(list(rows), book)
    entries = record_rows(out, journal, wanted, book, lambda: last_gradebook(out))
    withdraw_uploads(out)
    save_gradebook(out, book)
    return entries, stamp_of(file_version(out / GRADEBOOK_FILE), wanted, journal.version)


def _sandbox(prepared: PreparedClass, options: GradeOptions) -> Sandbox:
    hidden = prepared.source, prepared.out
    sandbox = confine(prepared.workspace, prepared.problems, *hidden, wanted=not options.no_sandbox)
    if sandbox.gaps and not options.no_sandbox:
        raise JudgeError(
            f"submissions cannot be confined here: {sandbox.shortfall}. See judge doctor. "
            "To run them anyway, with full access to your files, add --no-sandbox."
        )
    return sandbox


def _judge(
    prepared: PreparedClass,
    sandbox: Sandbox,
    options: GradeOptions,
    on_progress: OnProgress,
    on_notice: Callable[[str], None],
    explain_seconds: float | None,
) -> Gradebook:
    out = prepared.out
    with open_store(out) as store:
        _refuse_to_lift_penalties(prepared, store)
        ensure_overrides_file(out)
        keep_settings(prepared.assignment, out)
        known = reusable_from(out, lexers_version())
        if options.rejudge:
            known = replace(known, suspects={})
        task = ClassToJudge(
            prepared.owned, prepared.problems, prepared.marker, known, explain_seconds
        )
        judged = judge_class(task, store, sandbox, options, on_progress, on_notice)
    return replace(
        prepared.gradebook(judged.marked),
        problems=judged.problems,
        executed=judged.executed,
        reused=judged.reused,
        sandboxed=sandbox.is_full,
        fingerprints=judged.fingerprints,
        installations=judged.installations,
        token_digests=judged.token_digests,
        lexers_version=lexers_version(),
        suspects=judged.suspects,
    )


def _refuse_to_lift_penalties(prepared: PreparedClass, store: Store) -> None:
    """Stop if the last grades had late penalties, and their due time is not known any more.

    Judge 0.1 stored no due time, and `assignment.yaml` can be lost.
    """
    is_unknown = not prepared.policy.due and not (prepared.out / ASSIGNMENT_FILE).exists()
    could_matter = prepared.sorting.has_times and prepared.policy.late_penalty
    if is_unknown and could_matter and any(g.late_percent for g in store.last_grades().values()):
        raise UsageError(
            f"the grades in {prepared.out} have late penalties, and their due time is on no "
            "record. Give --due once more; it is remembered from now on."
        )
