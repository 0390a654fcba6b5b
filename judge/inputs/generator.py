"""Run a problem's generators, the programs that print its inputs.

A generator that uses `judge.kit` can be steered: its random choices can be kept small, recorded
and replayed. That is how small inputs are found, and how a failing one is shrunk.
"""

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
"""The `cap` that tells a steerable generator to replay the choices that it is given."""
_KIT = "judge/kit/generator.py"


class Draw(Struct, frozen=True):
    """An input, and the random choices that made it if the generator records them."""

    text: bytes
    choices: tuple[int, ...]


class Generator(Struct, frozen=True):
    """A problem's generators. `default` runs unless a recipe's first argument names another."""

    default: Tool | None
    folder: Path
    """The problem's folder."""
    is_users: bool = False
    """True if the user gave this generator on the command line, in place of the problem's."""
    named: dict[Path, Tool] = field(default_factory=dict)
    lone_cases: frozenset[str] = frozenset()
    """The cases of the plan that are named one by one, and not as a range."""
    refusal: str = ""
    """Why the generators cannot run here. It is raised as an error only when an input is needed."""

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
        """The name of the default generator, for messages."""
        path = self.default.program.source.name if self.default else "generator.py"
        return path if self.is_users else os.path.basename(path)

    @property
    def is_steerable(self) -> bool:
        return any(_has_kit(tool) for tool in (self.default, *self.named.values()) if tool)

    def default_arguments(self, problem: Problem) -> list[tuple[str, ...]]:
        """Return the lists of arguments with which to generate inputs, for the smallest first.

        If the generator needs only a seed, the result is one empty list. Otherwise the lists come
        from the problem's plan, or else from its `stress_ladder`.
        """
        if self.is_users or (self.default and convention_of(self.default).takes_seed):
            return [()]
        sizes = {case.name: case.input.stat().st_size for case in problem.cases}
        recipes = sorted(problem.authoring.plan, key=lambda recipe: sizes.get(recipe.name, 0))
        if recipes:
            return list(dict.fromkeys(recipe.arguments for recipe in recipes))
        return list(problem.authoring.stress_ladder) or [()]

    def named_in(self, recipe: Recipe) -> Path | None:
        """Return the generator that the recipe's first argument names, if it names one."""
        path = self.folder / recipe.arguments[0] if recipe.arguments else None
        return path if path in self.named else None

    def command(self, recipe: Recipe) -> list[str]:
        """Return the generator's name, followed by its arguments for this recipe."""
        name, given = self.name, recipe.arguments
        if self.named_in(recipe):
            name, given = given[0], given[1:]
        arguments = convention_of(self._tool(recipe)).generator_arguments(
            recipe.seed, given, is_lone=recipe.name in self.lone_cases
        )
        return [name, *arguments]

    def make_input(self, worker: Worker, recipe: Recipe, steering: bytes = b"") -> bytes:
        program, arguments = self._tool(recipe).program, self.command(recipe)[1:]
        with AnonymousFile.holding([steering]) as stdin, AnonymousFile() as stdout:
            ToolCall("generator", program, arguments).execute(worker, stdin, stdout)
            return stdout.read()

    def draw(self, worker: Worker, recipe: Recipe, cap: int, replay: Sequence[int] = ()) -> Draw:
        """Generate an input, with random choices below `cap` if the generator is steerable.

        A cap of 0 sets no limit. With the cap `REPLAY`, the choices are those in `replay`.
        """
        tool = self._tool(recipe)
        if not _has_kit(tool):
            return Draw(self.make_input(worker, recipe), ())
        text = self.make_input(worker, recipe, " ".join(map(str, ("steer", cap, *replay))).encode())
        record = worker.runner_for("generator", tool.program).read_scratch(CHOICES_FILE, -1)
        return Draw(text, tuple(map(int, record.split())))

    def _tool(self, recipe: Recipe) -> Tool:
        if path := self.named_in(recipe):
            return self.named[path]
        if self.default:
            return self.default
        raise UsageError(
            self.refusal
            or f"{self.folder} has no generator.py or the like. Add one, as `judge new` does, or "
            "start each entry of the plan with a generator's file name."
        )


def _has_kit(tool: Tool) -> bool:
    return _KIT in dict(tool.program.source.files)
