"""Get each test's input: from the package, or by running the package's script in the sandbox."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.importing.context import ImportContext, some_of
from judge.authoring.importing.programs import Programs, generator_called
from judge.engine.tasks.validation import ValidatorCall
from judge.execution.tool_call import ToolCall
from judge.execution.worker import TOOL_LIMITS, ToolError, Worker
from judge.formats.cases import read_whole
from judge.formats.polygon.files import MAX_TOTAL_MB
from judge.formats.polygon.package import Command, Test
from judge.model.program import MIB, Program, Tool
from judge.sandbox import AnonymousFile

MAX_TEST_MB = TOOL_LIMITS.output_mb
_LIMITS = replace(TOOL_LIMITS, scratch_mb=512)
GET_THE_TESTS = "Download the full package, which has the tests."


class Inputs(Struct):
    """A temporary folder with the input of every test, named by the test's number."""

    folder: Path
    recipes: dict[int, Command]
    """The generator's command for each test that `judge generate` can make too."""

    def path(self, test: Test) -> Path:
        return self.folder / str(test.number)


class _ScriptResult(Struct, frozen=True):
    printed: tuple[int, ...] = ()
    """The numbers of the tests whose input is the generator's output, and not a file of its own."""
    size_bytes: int = 0
    failure: str = ""


class _RunScriptLine(Struct, frozen=True):
    """A task that runs one line of the package's script, and saves the inputs that it makes."""

    pipeline: tuple[tuple[Program, Sequence[str]], ...]
    tests: tuple[Test, ...]
    inputs: Inputs

    def run(self, worker: Worker) -> _ScriptResult:
        text = b""
        for program, arguments in self.pipeline:
            with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
                try:
                    call = ToolCall("generator", program, arguments, limits=_LIMITS)
                    call.execute(worker, given, stdout)
                except ToolError as error:
                    return _ScriptResult(failure=str(error).rstrip("."))
                text = stdout.read()
        written = dict(worker.runner_for("generator", program).scratch_files())
        printed, size = [], 0
        for test in self.tests:
            # Like Polygon, accept up to two zeros in front of the file's name.
            stem = test.from_file or str(test.number)
            name = next((n for n in (stem, f"0{stem}", f"00{stem}") if n in written), None)
            if not name and (test.from_file or (written and not text)):
                return _ScriptResult(failure=f"it wrote no file called {stem}")
            size += self.inputs.path(test).write_bytes(written[name] if name else text)
            if not name:
                printed.append(test.number)
        return _ScriptResult(tuple(printed), size)


class _Validated(Struct, frozen=True):
    complaint: str | None = None
    was_tidied: bool = False


class _ValidateInput(Struct, frozen=True):
    validator: ValidatorCall
    path: Path
    may_tidy: bool
    """True if spare white space may be removed from the input, to make it valid."""

    def run(self, worker: Worker) -> _Validated:
        text = read_whole(self.path)
        complaint = self._complaint(worker, text)
        if complaint and self.may_tidy:
            tidy = b"".join(b" ".join(line.split()) + b"\n" for line in text.strip().splitlines())
            if not self._complaint(worker, tidy):
                self.path.write_bytes(tidy)
                return _Validated(was_tidied=True)
        return _Validated(complaint)

    def _complaint(self, worker: Worker, text: bytes) -> str | None:
        try:
            return self.validator.check(worker, text).complaint
        except ToolError as error:
            return str(error)


def validator_arguments(testset: str, group: str) -> tuple[str, ...]:
    arguments = ("--testset", testset)
    return (*arguments, "--group", group) if group else arguments


def gather_inputs(context: ImportContext, programs: Programs) -> Inputs:
    inputs, tests = Inputs(context.course.root / "inputs", {}), context.package.testset.tests
    inputs.folder.mkdir()
    lines: dict[tuple[Command, ...], list[Test]] = {}
    for test in tests:
        if test.input:
            context.files.copy(test.input, inputs.path(test), MAX_TEST_MB)
        else:
            lines.setdefault(test.pipeline, []).append(test)
    _run_script(context, programs, inputs, lines)
    if path := programs.roles.get("validator"):
        _validate(context, context.tool(path), inputs)
    return inputs


def _run_script(
    context: ImportContext,
    programs: Programs,
    inputs: Inputs,
    lines: dict[tuple[Command, ...], list[Test]],
) -> None:
    """Run each line of the package's script, to make the tests that `lines` lists for it."""
    paths = _built_generators(context, programs, [word for line in lines for word, *_ in line])
    tasks = (
        _RunScriptLine(
            tuple((context.programs.program(paths[word]), rest) for word, *rest in line),
            tuple(tests),
            Inputs(inputs.folder, {}),
        )
        for line, tests in lines.items()
    )
    size = 0
    for (line, tests), made in zip(lines.items(), context.run(tasks), strict=True):
        if made.failure:
            raise context.files.error(f"{_called(tests[0])}: {made.failure}. {GET_THE_TESTS}")
        size += made.size_bytes
        if size > MAX_TOTAL_MB * MIB:
            raise context.files.error(f"its script makes over {MAX_TOTAL_MB:,} MiB. Make it less.")
        # The plan in problem.yaml cannot express a pipe, and would replace the text `{seed}`.
        if len(line) == 1 and not any("{seed}" in word for word in line[0]):
            generator, *arguments = line[0]
            words = paths[generator].relative_to(context.folder).as_posix(), *arguments
            inputs.recipes |= dict.fromkeys(made.printed, words)


def _built_generators(
    context: ImportContext, programs: Programs, names: Sequence[str]
) -> dict[str, Path]:
    """Compile the generators of these names and return their paths, or raise UsageError."""
    found = {name: generator_called(programs, name) for name in names}
    paths = {name: path for name, path in found.items() if isinstance(path, Path)}
    unbuilt = context.build_failures(dict.fromkeys(paths.values(), "generator"))
    for name, path in found.items():
        reason = unbuilt.get(path) if isinstance(path, Path) else path
        if reason:
            raise context.files.error(f"the generator {name} cannot run: {reason}. {GET_THE_TESTS}")
    return paths


def _validate(context: ImportContext, validator: Tool, inputs: Inputs) -> None:
    """Validate every input. An invalid input stops the import only if judge generated it."""
    testset = context.package.testset
    tasks = (
        _ValidateInput(
            ValidatorCall(validator, validator_arguments(testset.name, test.group)),
            inputs.path(test),
            context.package.tidies_tests and not test.input,
        )
        for test in testset.tests
    )
    results = list(zip(testset.tests, context.run(tasks), strict=True))
    refused = [(test, result.complaint) for test, result in results if result.complaint]
    for test, complaint in refused:
        if not test.input:  # The generator may behave differently here than on Polygon.
            message = f"{_called(test)}: the validator refuses it: {complaint}. {GET_THE_TESTS}"
            raise context.files.error(message)
    if refused:
        context.notes.append(
            f"the validator refuses test {some_of(test.number for test, _ in refused)}, which "
            f"will stop judge generate: {refused[0][1]}"
        )
    if tidied := [test.number for test, result in results if result.was_tidied]:
        context.notes.append(f"spare white space was taken out of test {some_of(tidied)}")
        inputs.recipes = {n: words for n, words in inputs.recipes.items() if n not in tidied}


def _called(test: Test) -> str:
    """Return a generated test's number and command, for a message."""
    return f"test {test.number} ({' | '.join(map(' '.join, test.pipeline))})"
