"""Get each test's input: from the package, or by running its script in the sandbox."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.authoring.importing.context import ImportContext
from judge.authoring.importing.names import some_of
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
    folder: Path
    recipes: dict[int, Command]
    """For each made test that a plan can make too, its entry's words."""

    def path(self, test: Test) -> Path:
        return self.folder / str(test.number)


class _Made(Struct, frozen=True):
    printed: tuple[int, ...] = ()
    """The tests that are just what the generator printed."""
    size_bytes: int = 0
    failure: str = ""


class _RunScriptLine(Struct, frozen=True):
    pipeline: tuple[tuple[Program, Sequence[str]], ...]
    tests: tuple[Test, ...]
    inputs: Inputs

    def run(self, worker: Worker) -> _Made:
        text = b""
        for program, arguments in self.pipeline:
            with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
                try:
                    call = ToolCall("generator", program, arguments, limits=_LIMITS)
                    call.execute(worker, given, stdout)
                except ToolError as error:
                    return _Made(failure=str(error).rstrip("."))
                text = stdout.read()
        written = dict(worker.runner_for("generator", program).scratch_files())
        printed, size = [], 0
        for test in self.tests:
            # As Polygon's scripts do, it takes up to two zeros in front.
            stem = test.from_file or str(test.number)
            name = next((n for n in (stem, f"0{stem}", f"00{stem}") if n in written), None)
            if not name and (test.from_file or (written and not text)):
                return _Made(failure=f"it wrote no file called {stem}")
            size += self.inputs.path(test).write_bytes(written[name] if name else text)
            printed += [] if name else [test.number]
        return _Made(tuple(printed), size)


class _Validated(Struct, frozen=True):
    complaint: str | None = None
    was_tidied: bool = False


class _Validate(Struct, frozen=True):
    validator: ValidatorCall
    path: Path
    may_tidy: bool

    def run(self, worker: Worker) -> _Validated:
        complaint = self._complaint(worker, text := read_whole(self.path))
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
    return ("--testset", testset, *(("--group", group) if group else ()))


def gather_inputs(bench: ImportContext, programs: Programs) -> Inputs:
    inputs, tests = Inputs(bench.course.root / "inputs", {}), bench.package.testset.tests
    inputs.folder.mkdir()
    lines: dict[tuple[Command, ...], list[Test]] = {}
    for test in tests:
        if test.input:
            bench.files.copy(test.input, inputs.path(test), MAX_TEST_MB)
        else:
            lines.setdefault(test.pipeline, []).append(test)
    _run_script(bench, programs, inputs, lines)
    if path := programs.roles.get("validator"):
        _validate(bench, bench.tool(path), inputs)
    return inputs


def _run_script(
    bench: ImportContext,
    programs: Programs,
    inputs: Inputs,
    lines: dict[tuple[Command, ...], list[Test]],
) -> None:
    found = {word: generator_called(programs, word) for line in lines for word, *_ in line}
    paths = {word: path for word, path in found.items() if isinstance(path, Path)}
    unbuilt = bench.build_failures(dict.fromkeys(paths.values(), "generator"))
    for word, path in found.items():
        if why := unbuilt.get(path) if isinstance(path, Path) else path:
            raise bench.files.error(f"the generator {word} cannot run: {why}. {GET_THE_TESTS}")
    tasks = (
        _RunScriptLine(
            tuple((bench.programs.program(paths[word]), rest) for word, *rest in line),
            tuple(tests),
            Inputs(inputs.folder, {}),
        )
        for line, tests in lines.items()
    )
    size = 0
    for (line, tests), made in zip(lines.items(), bench.run(tasks), strict=True):
        if made.failure:
            raise bench.files.error(f"{_called(tests[0])}: {made.failure}. {GET_THE_TESTS}")
        if (size := size + made.size_bytes) > MAX_TOTAL_MB * MIB:
            raise bench.files.error(f"its script makes over {MAX_TOTAL_MB:,} MiB. Make it less.")
        if not (line[1:] or any("{seed}" in word for word in line[0])):
            words = paths[line[0][0]].relative_to(bench.folder).as_posix(), *line[0][1:]
            inputs.recipes |= dict.fromkeys(made.printed, words)


def _validate(bench: ImportContext, validator: Tool, inputs: Inputs) -> None:
    testset = bench.package.testset
    tasks = (
        _Validate(
            ValidatorCall(validator, validator_arguments(testset.name, test.group)),
            inputs.path(test),
            bench.package.tidies_tests and not test.input,
        )
        for test in testset.tests
    )
    results = list(zip(testset.tests, bench.run(tasks), strict=True))
    refused = [(test, result.complaint) for test, result in results if result.complaint]
    for test, complaint in refused:
        if not test.input:  # it may have come out otherwise than on Polygon
            said = f"{_called(test)}: the validator refuses it: {complaint}. {GET_THE_TESTS}"
            raise bench.files.error(said)
    if refused:
        bench.notes.append(
            f"the validator refuses test {some_of(test.number for test, _ in refused)}, which "
            f"will stop judge generate: {refused[0][1]}"
        )
    if tidied := [test.number for test, result in results if result.was_tidied]:
        bench.notes.append(f"spare white space was taken out of test {some_of(tidied)}")
        inputs.recipes = {n: words for n, words in inputs.recipes.items() if n not in tidied}


def _called(test: Test) -> str:
    return f"test {test.number} ({' | '.join(map(' '.join, test.pipeline))})"
