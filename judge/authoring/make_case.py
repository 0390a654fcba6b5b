"""The task that brings one case up to date: it makes the input, validates it and answers it."""

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.draft_files import DraftFiles
from judge.engine.tasks.solver import Solver
from judge.engine.tasks.validation import Validator
from judge.errors import JudgeError
from judge.execution.worker import Worker
from judge.formats.cases import EXPECTED_FOLDER, is_compiled, read_whole
from judge.formats.own.manifest import answer_origin, generator_key, whole_digest
from judge.hashing import digest
from judge.inputs.generator import Generator
from judge.model.problem import Case, Recipe


class UnmadeCaseError(JudgeError):
    """A case could not be made, so the data folder was left as it was."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason}. No data was changed."


class Makers(Struct, frozen=True):
    """The programs that make a problem's inputs and answers."""

    generator: Generator
    solver: Solver
    digests: dict[str, str]
    """The digests of the programs' sources, as a manifest stores them."""
    output_files: tuple[str, ...] = ()


class MakeCase(Struct, frozen=True):
    """A task that writes one case into the draft, and returns the record of its files."""

    name: str
    """The name of the input's file."""
    case: Case
    """The case in the draft, with its arguments and files. Its input may not exist yet."""
    recipe: Recipe | None
    """How the input is generated, or None if a person wrote it."""
    makers: Makers
    files: DraftFiles
    validator: Validator
    is_same_validator: bool
    """True if the validator and its arguments are the same as when the data was last made."""

    def run(self, worker: Worker) -> DraftFiles:
        try:
            self._answer(worker, self._input(worker))
        except JudgeError as error:
            recipe = self.recipe
            made = f" ({' '.join(self.makers.generator.command(recipe))})" if recipe else ""
            raise UnmadeCaseError(f"{self.name}{made}: {error}") from None
        return self.files

    def _input(self, worker: Worker) -> bytes:
        name, recipe, makers, files = self.name, self.recipe, self.makers, self.files
        if recipe:
            # Stored manifests hold the hash of these facts, so their form must never change.
            key = generator_key(makers.generator.folder, makers.generator.named_in(recipe))
            is_unseeded = not any(str(recipe.seed) in w for w in makers.generator.command(recipe))
            seed = None if is_unseeded else recipe.seed
            facts = whole_digest(makers.digests, key), seed, recipe.arguments
            if not files.keep([name], origin := digest([repr(facts).encode()])):
                files.put(name, makers.generator.make_input(worker, recipe), origin)
        text = read_whole(files.draft / name)
        is_known = recipe and self.is_same_validator and files.old.get(name) == files.new[name]
        if not is_known and (complaint := self.validator.check(worker, text).complaint):
            raise JudgeError(f"the validator refuses it: {complaint}")
        return text

    def _answer(self, worker: Worker, text: bytes) -> None:
        files, solver, answer_file = self.files, self.makers.solver, answer_name(self.name)
        generated = {name for name in files.old if not files.is_by_hand(name)} - {self.name}
        if not self.recipe and self._is_answered_by_hand():
            files.new |= {name: files.old[name] for name in generated if files.is_ours(name)}
            return
        origin = answer_origin(self.makers.digests, self.case, solver.rules.comparison)
        if files.keep({answer_file, *generated}, origin):
            return
        answer = solver.answer(
            worker, text, replace(self.case, output_files=()), with_all_files=True
        )
        files.put(answer_file, answer.output, origin)
        for name, content in answer.files:
            if not self._is_expected(name):
                files.unchecked.add(name)
            elif not files.is_by_hand(path := outputs_folder(self.name) + name):
                files.put(path, content, origin)

    def _is_answered_by_hand(self) -> bool:
        """True if a person wrote the answer, or has stated what is expected in place of one."""
        answer, files = answer_name(self.name), self.files
        paths = (files.draft / name for name in (answer, f"{answer[:-3]}out"))
        if any(path.exists() and not is_compiled(path) for path in paths):
            return not files.is_ours(answer)
        expected = (outputs_folder(self.name) + file.name for file in self.case.output_files)
        return self.case.exit_code is not None or any(map(files.is_by_hand, expected))

    def _is_expected(self, name: str) -> bool:
        """True if solutions must write this file, as the reference solver has done.

        Where only an input is given, a file may be the solver's own log, so it must be listed.
        """
        if self.makers.output_files:
            return name in self.makers.output_files
        return bool(self.case.arguments or self.case.files)


def answer_name(input_name: str) -> str:
    return f"{input_name[: -len('.in')]}.ans"


def outputs_folder(input_name: str) -> str:
    return f"{input_name[: -len('.in')]}{EXPECTED_FOLDER}/"
