"""Run a problem's generators."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from msgspec import Struct, field

from judge.engine.session import Session
from judge.errors import JudgeError, UsageError
from judge.execution.tool_call import ToolCall
from judge.execution.worker import Worker
from judge.formats.conventions import convention_of
from judge.kit.generator import CHOICES_FILE
from judge.model.problem import Problem, Recipe
from judge.model.program import Tool
from judge.sandbox import AnonymousFile

REPLAY = -1
_KIT = "judge/kit/generator.py"


class Draw(Struct, frozen=True):
    """An input, and the random choices that made it if the generator records them."""

    text: bytes
    choices: tuple[int, ...]


class Generator(Struct, frozen=True):
    """A recipe's first argument may name the program; otherwise it is the `default`."""

    default: Tool | None
    folder: Path
    """The problem's."""
    is_users: bool = False
    """Given on the command line, in place of the problem's."""
    named: dict[Path, Tool] = field(default_factory=dict)
    lone_cases: frozenset[str] = frozenset()
    refusal: str = ""
    """Why the problem's cannot run here. That is an error only once an input is needed."""

    @classmethod
    def of(cls, session: Session) -> Self:
        problem, tool = session.problem, session.programs.tool
        try:
            default = tool(problem.authoring.generator) if problem.authoring.generator else None
            named = {path: tool(path) for path in problem.authoring.named_generators}
        except (UsageError, JudgeError) as error:
            return cls(None, problem.folder, refusal=str(error))
        return cls(default, problem.folder, False, named, problem.authoring.lone_cases)

    @property
    def exists(self) -> bool:
        return bool(self.default or self.named)

    @property
    def name(self) -> str:
        """The default's."""
        path = self.default.program.source.name if self.default else "generator.py"
        return path if self.is_users else os.path.basename(path)

    @property
    def is_steerable(self) -> bool:
        return any(map(_has_kit, filter(None, (self.default, *self.named.values()))))

    def default_arguments(self, problem: Problem) -> list[tuple[str, ...]]:
        """Where a seed alone makes no input, those of the plan, for the smallest inputs first."""
        if self.is_users or (self.default and convention_of(self.default).takes_seed):
            return [()]
        sizes = {case.name: case.input.stat().st_size for case in problem.cases}
        recipes = sorted(problem.authoring.plan, key=lambda recipe: sizes.get(recipe.name, 0))
        return (
            list(dict.fromkeys(recipe.arguments for recipe in recipes))
            or [*problem.authoring.stress_ladder]
            or [()]
        )

    def named_in(self, recipe: Recipe) -> Path | None:
        path = self.folder / recipe.arguments[0] if recipe.arguments else None
        return path if path in self.named else None

    def command(self, recipe: Recipe) -> list[str]:
        """The program's name, and its arguments."""
        tool, is_named = self._tool(recipe), bool(self.named_in(recipe))
        arguments = convention_of(tool).generator_arguments(
            recipe.seed, recipe.arguments[is_named:], is_lone=recipe.name in self.lone_cases
        )
        return [recipe.arguments[0] if is_named else self.name, *arguments]

    def make_input(self, worker: Worker, recipe: Recipe, steering: bytes = b"") -> bytes:
        program, arguments = self._tool(recipe).program, self.command(recipe)[1:]
        with AnonymousFile.holding([steering]) as stdin, AnonymousFile() as stdout:
            ToolCall("generator", program, arguments).execute(worker, stdin, stdout)
            return stdout.read()

    def draw(self, worker: Worker, recipe: Recipe, cap: int, replay: Sequence[int] = ()) -> Draw:
        """An input whose choices stay below `cap` (0: no cap), or are `replay` (cap: REPLAY)."""
        if not _has_kit(tool := self._tool(recipe)):
            return Draw(self.make_input(worker, recipe), ())
        text = self.make_input(worker, recipe, " ".join(map(str, ("steer", cap, *replay))).encode())
        record = worker.runner_for("generator", tool.program).read_scratch(CHOICES_FILE, -1)
        return Draw(text, tuple(map(int, record.split())))

    def _tool(self, recipe: Recipe) -> Tool:
        if tool := self.named[path] if (path := self.named_in(recipe)) else self.default:
            return tool
        raise UsageError(
            self.refusal
            or f"{self.folder} has no generator.py or the like. Add one, as `judge new` does, or "
            "start each entry of the plan with a generator's file name."
        )


def _has_kit(tool: Tool) -> bool:
    return _KIT in dict(tool.program.source.files)
