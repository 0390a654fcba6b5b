"""Run a problem's generator."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from msgspec import Struct

from judge.engine.session import Session
from judge.engine.tasks.worker import Worker
from judge.errors import UsageError
from judge.kit.generator import CHOICES_FILE
from judge.model.problem import Recipe
from judge.model.program import Program
from judge.sandbox import AnonymousFile

REPLAY = -1
_KIT = "judge/kit/generator.py"


class Draw(Struct, frozen=True):
    """An input, and the random choices that made it if the generator records them."""

    text: bytes
    choices: tuple[int, ...]


class Generator(Struct, frozen=True):
    program: Program | None
    folder: Path
    """The problem's."""
    is_users: bool = False
    """Given on the command line, in place of the problem's."""

    @classmethod
    def of(cls, session: Session) -> Self:
        problem = session.problem
        return cls(
            session.program(problem.generator) if problem.generator else None, problem.folder
        )

    @property
    def name(self) -> str:
        return self.program.source.name if self.program and self.is_users else "generator.py"

    @property
    def is_steerable(self) -> bool:
        return self.program is not None and _KIT in dict(self.program.source.files)

    def make_input(self, worker: Worker, recipe: Recipe, steering: bytes = b"") -> bytes:
        if not self.program:
            raise UsageError(
                f"{self.folder} has no generator.py. Add one; `judge new` makes an example."
            )
        with AnonymousFile.holding([steering]) as stdin, AnonymousFile() as stdout:
            arguments = (str(recipe.seed), *recipe.arguments)
            worker.run_tool("generator", self.program, stdin, stdout, arguments)
            return stdout.read()

    def draw(self, worker: Worker, recipe: Recipe, cap: int, replay: Sequence[int] = ()) -> Draw:
        """An input whose choices stay below `cap` (0: no cap), or are `replay` (cap: REPLAY)."""
        if not (self.program and self.is_steerable):
            return Draw(self.make_input(worker, recipe), ())
        text = self.make_input(worker, recipe, " ".join(map(str, ("steer", cap, *replay))).encode())
        record = worker.runner_for("generator", self.program).read_scratch(CHOICES_FILE, -1)
        return Draw(text, tuple(map(int, record.split())))
