"""Make a problem's data from its plan, or a folder of fresh random cases."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from pathlib import Path

from msgspec import Struct

from judge.authoring.draft_files import DraftFiles, case_stem
from judge.authoring.make_case import MakeCase, Makers, answer_name
from judge.authoring.program_files import shared_by
from judge.authoring.swap import draft_of
from judge.engine.session import OnProgress, Session
from judge.engine.tasks.validation import Validator
from judge.errors import UsageError
from judge.formats.cases import (
    MANIFEST_FILE,
    data_folder,
    find_cases,
    problem_cases,
    with_parts_beside,
)
from judge.formats.globs import is_covered
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.own.case_settings import case_reader
from judge.formats.own.manifest import (
    Manifest,
    makers_of,
    read_manifest,
    shared_digests,
    source_digests,
    whole_digest,
)
from judge.formats.own.plan import seed_for
from judge.formats.workspace import is_installed
from judge.hashing import key_of
from judge.inputs.generator import Generator
from judge.model.problem import Case, Recipe

_BOUNDS = "bounds"


class Tally(Struct, frozen=True):
    """The numbers of cases in a folder that were written, left unchanged and removed."""

    folder: Path
    written: int
    unchanged: int
    removed: int
    unchecked: tuple[str, ...] = ()
    """The names of the files that the reference solver wrote, and that no case expects."""


class _DataPlan(Struct, frozen=True):
    """What a folder of data should hold."""

    folder: Path
    recipes: Sequence[Recipe]
    validator_of: Callable[[str], Validator]
    """Returns the validator for the name of an input's file."""
    other_files: Mapping[str, bytes] = {}


def generate_data(session: Session, on_progress: OnProgress) -> Tally:
    """Bring the problem's `data/` up to date with its plan, and remake only what has changed."""
    problem = session.problem
    session.format.require_plan(problem)
    if is_installed(problem.folder):
        raise UsageError(
            f"{problem.name} is part of the installation, which is never changed. "
            "For fresh cases, add --count N --out DIR."
        )
    if data_folder(problem.folder) == problem.folder and problem_cases(
        problem.folder, problem.authoring.unused, complete=False
    ):
        raise UsageError(f"{problem.folder} has no data/ folder. Move its cases to data/secret/.")
    plan = _DataPlan(problem.folder / "data", problem.authoring.plan, session.validators.for_case)
    return _rebuild(session, plan, on_progress)


def generate_random(
    session: Session, count: int, seed: int, out: Path, on_progress: OnProgress
) -> Tally:
    """Make random cases in `out`, and add the files that make that folder a problem."""
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not _is_random_set(out)):
        raise UsageError(f"{out} holds other files. Name a new or empty folder with --out.")
    names = [f"{number:03}" for number in range(1, count + 1)]
    problem = session.problem
    kinds = cycle(Generator.of(session).default_arguments(problem))
    recipes = [Recipe(name, seed_for(f"{seed}/{name}"), next(kinds)) for name in names]
    files = session.format.judging_files(problem)
    shared = shared_by(problem.judging_programs, problem, session.programs)
    files |= {name: (problem.folder / name).read_bytes() for name in shared}
    return _rebuild(
        session, _DataPlan(out, recipes, lambda _: session.validator, files), on_progress
    )


def _is_random_set(folder: Path) -> bool:
    """True if `generate_random` made this folder."""
    manifest = read_manifest(folder)
    return manifest is not None and "problem.yaml" in manifest.files


def _sources(session: Session) -> dict[str, str]:
    """Return the digest of each thing that the data depends on, by its key in the manifest."""
    problem, sources = session.problem, source_digests(session.problem)
    for key, path in makers_of(problem).items():
        if path != problem.driver:
            sources |= shared_digests(problem, key, session.programs.shared_files(path))
    if session.handed_out and "reference" in sources:
        given = session.handed_out
        data = (path for name, path in given.paths.items() if name in given.data)
        sources |= shared_digests(problem, "reference", data)
    if constraints := problem.authoring.constraints:
        # Do not rename `promises`: the name is part of the hashes in stored manifests.
        sources[_BOUNDS] = key_of(promises=constraints)
    return sources


def _rebuild(session: Session, plan: _DataPlan, on_progress: OnProgress) -> Tally:
    refuse_ignored(session.problem.ignored_programs)
    with draft_of(plan.folder) as draft:
        old, sources = read_manifest(plan.folder) or Manifest(), _sources(session)
        files = DraftFiles(plan.folder, draft, old.files)
        inputs = _inputs(session, plan, files)
        makers = Makers(
            Generator.of(session),
            session.reference_solver,
            sources,
            session.problem.authoring.output_files,
        )
        is_same_validator = _validator_key(sources) == _validator_key(old.sources)
        made_before = defaultdict(list)
        for name in old.files.keys() - plan.other_files.keys():
            made_before[case_stem(name)].append(name)
        reader = case_reader(session.problem)
        tasks = (
            MakeCase(
                name,
                reader.completed(_case_in(draft, name), needs_answer=False),
                recipe,
                makers,
                files.only(*made_before[case_stem(name)]),
                plan.validator_of(name),
                is_same_validator,
            )
            for name, recipe in inputs
        )
        written = 0
        for done, made in enumerate(session.executor.map(tasks), 1):
            files.new |= made.new
            files.unchecked |= made.unchecked
            written += made.has_changed
            on_progress(done, len(inputs))
        for name, content in plan.other_files.items():
            files.put(name, content, "")
        removed = files.remove_unplanned()
        (draft / MANIFEST_FILE).unlink(missing_ok=True)
        (draft / MANIFEST_FILE).write_bytes(Manifest(sources=sources, files=files.new).encode())
    return Tally(
        plan.folder, written, len(inputs) - written, removed, tuple(sorted(files.unchecked))
    )


def _case_in(draft: Path, input_name: str) -> Case:
    case = Case(case_stem(input_name), draft / input_name, draft / answer_name(input_name))
    return with_parts_beside(case)


def _inputs(
    session: Session, plan: _DataPlan, files: DraftFiles
) -> list[tuple[str, Recipe | None]]:
    """Return each input's name, and how to generate it, or None if a person wrote it."""
    planned = {f"{recipe.name}.in": recipe for recipe in plan.recipes}
    unused = session.problem.authoring.unused
    cases = find_cases(
        files.draft, complete=False, is_left_out=lambda name: is_covered(f"data/{name}", unused)
    )
    present = [case.input.relative_to(files.draft).as_posix() for case in cases]
    by_hand = [name for name in present if name not in planned and not files.is_ours(name)]
    if not planned and not by_hand and session.problem.unit_tests:
        raise UsageError(
            f"{session.problem.name} has nothing to generate: its unit tests run as they are. "
            "Check them with judge verify."
        )
    if not planned and not by_hand:
        raise UsageError(
            f"{session.problem.folder}/problem.yaml plans no cases. Add `generate` to a group."
        )
    return [*planned.items(), *((name, None) for name in by_hand)]


def _validator_key(sources: dict[str, str]) -> tuple[object, str | None]:
    """Return a value that changes when the validator or the groups' constraints change."""
    return whole_digest(sources, "validator"), sources.get(_BOUNDS)
