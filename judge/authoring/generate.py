"""Make a problem's data from its plan, or a folder of fresh random cases."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.generator import Generator
from judge.authoring.swap import draft_of
from judge.engine.session import OnProgress, Session
from judge.engine.worker import Worker
from judge.errors import JudgeError, UsageError
from judge.formats.cases import data_folder, find_cases, read_data
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.manifest import (
    MANIFEST_FILE,
    Entry,
    Manifest,
    digest,
    file_digest,
    read_manifest,
    source_digests,
)
from judge.formats.plan import seed_for
from judge.formats.workspace import is_installed
from judge.formats.writing import judging_files
from judge.line_ends import clean
from judge.model.problem import Recipe


class Tally(Struct, frozen=True):
    folder: Path
    written: int
    unchanged: int
    removed: int


def generate_data(session: Session, on_progress: OnProgress) -> Tally:
    problem = session.problem
    if problem.format != "judge":
        raise UsageError(f"{problem.name} is an ICPC package, which has no plan to generate from.")
    if is_installed(problem.folder):
        raise UsageError(
            f"{problem.name} is part of the installation, which is never changed. "
            "For fresh cases, add --count N --out DIR."
        )
    if data_folder(problem.folder) == problem.folder and find_cases(problem.folder, complete=False):
        raise UsageError(f"{problem.folder} has no data/ folder. Move its cases to data/secret/.")
    return _rebuild(session, problem.folder / "data", problem.plan, {}, on_progress)


def generate_random(
    session: Session, count: int, seed: int, out: Path, on_progress: OnProgress
) -> Tally:
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not _is_random_set(out)):
        raise UsageError(f"{out} holds other files. Name a new or empty folder with --out.")
    names = [f"{number:03}" for number in range(1, count + 1)]
    recipes = [Recipe(name, seed_for(f"{seed}/{name}")) for name in names]
    return _rebuild(session, out, recipes, judging_files(session.problem), on_progress)


def _is_random_set(folder: Path) -> bool:
    manifest = read_manifest(folder)
    return manifest is not None and "problem.yaml" in manifest.files


def _rebuild(
    session: Session,
    folder: Path,
    recipes: Sequence[Recipe],
    other_files: Mapping[str, bytes],
    on_progress: OnProgress,
) -> Tally:
    refuse_ignored(session.problem.ignored_programs)
    with draft_of(folder) as draft:
        rebuild = _Rebuild(session, folder, draft)
        planned = {f"{recipe.name}.in": recipe for recipe in recipes}
        inputs = [str(case.input.relative_to(draft)) for case in find_cases(draft, complete=False)]
        by_hand = [name for name in inputs if name not in planned and not rebuild.is_ours(name)]
        work = [*planned.items(), *((name, None) for name in by_hand)]
        if not work:
            raise UsageError(
                f"{session.problem.folder}/problem.yaml plans no cases. Add `generate` to a group."
            )
        written = 0
        for done, changed in enumerate(session.executor.map(rebuild.case, work), 1):
            written += changed
            on_progress(done, len(work))
        for name, content in other_files.items():
            rebuild.put(name, content, "")
        removed = rebuild.finish()
    return Tally(folder, written, len(work) - written, removed)


class _Rebuild:
    """A file is ours to replace or delete only while it is exactly what the manifest says."""

    def __init__(self, session: Session, folder: Path, draft: Path) -> None:
        self._session, self._folder, self._draft = session, folder, draft
        self._generator = Generator(session)
        self._old = read_manifest(folder) or Manifest()
        self._new = Manifest(sources=source_digests(session.problem))

    def is_ours(self, name: str) -> bool:
        entry, path = self._old.files.get(name), self._draft / name
        return entry is not None and path.is_file() and file_digest(path) == entry.content

    def case(self, worker: Worker, item: tuple[str, Recipe | None]) -> bool:
        """Bring one case up to date; True if a file changed."""
        name, recipe = item
        try:
            return self._case(worker, name, recipe)
        except JudgeError as error:
            made = f" (generator.py {recipe.seed} {' '.join(recipe.arguments)})" if recipe else ""
            raise JudgeError(f"{name}{made}: {error}. No data was changed.") from None

    def _case(self, worker: Worker, name: str, recipe: Recipe | None) -> bool:
        sources, changed = self._new.sources, False
        if recipe:
            origin = digest(
                [repr((sources.get("generator"), recipe.seed, recipe.arguments)).encode()]
            )
            if not self._keep(name, origin):
                changed = self.put(name, self._generator.make_input(worker, recipe), origin)
        text = b"".join(read_data(self._draft / name))
        same_validator = sources.get("validator") == self._old.sources.get("validator")
        if not (recipe and same_validator and self._old.files.get(name) == self._new.files[name]):
            complaint = self._session.validate(worker, text).complaint
            if complaint:
                raise JudgeError(f"the validator refuses it: {complaint}")
        stem = name[: -len(".in")]
        answer = f"{stem}.ans"
        present = [other for other in (answer, f"{stem}.out") if (self._draft / other).exists()]
        if not recipe and present and not self.is_ours(answer):
            return changed  # a person wrote this answer too
        origin = digest([sources.get("reference", "").encode(), text])
        if not self._keep(answer, origin):
            changed |= self.put(answer, self._session.solve(worker, text), origin)
        return changed

    def _keep(self, name: str, origin: str) -> bool:
        if self.is_ours(name) and self._old.files[name].made_from == origin:
            self._new.files[name] = self._old.files[name]
            return True
        return False

    def put(self, name: str, content: bytes, origin: str) -> bool:
        path, entry = self._draft / name, Entry(origin, digest([clean(content)]))
        self._new.files[name] = entry
        if path.is_file() and file_digest(path) == entry.content:
            return False
        if os.path.lexists(path) and not self.is_ours(name):
            raise UsageError(
                f"{self._folder / name} was written or edited by hand, and the plan would replace "
                "it. Rename it to keep it, or delete it. No data was changed."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        return True

    def finish(self) -> int:
        """Remove the cases that left the plan, and write the manifest. Returns their number."""
        gone = {name for name in self._old.files if name not in self._new.files}
        gone = {name for name in gone if ".." not in name.split("/") and not name.startswith("/")}
        edited = {name for name in gone if (self._draft / name).exists() and not self.is_ours(name)}
        kept_stems = {name.rpartition(".")[0] for name in edited}
        removed = 0
        for name in gone:
            if name.rpartition(".")[0] not in kept_stems:
                (self._draft / name).unlink(missing_ok=True)
                removed += name.endswith(".in")
        (self._draft / MANIFEST_FILE).unlink(missing_ok=True)
        (self._draft / MANIFEST_FILE).write_bytes(self._new.encode())
        return removed
