"""A Python program, opened for editing."""

from collections.abc import Iterable
from importlib.resources import files
from posixpath import dirname, join

from msgspec.structs import replace

from judge.errors import UsageError
from judge.explain.edits import Clues, Edit, SourceFile, edits_of
from judge.languages.python.compiling import added_files
from judge.languages.sources import make_program, with_file
from judge.model.explanation import Change
from judge.model.program import Program
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.python.tokens import names_in

Line = tuple[str, int]
"""(file, number)"""

_GUEST = "_judge_guest"


def require_python(program: Program) -> None:
    if program.language.family != "python":
        raise UsageError(
            f"{program.source.name} is in {program.language.name}, and judge can edit only Python. "
            "`judge stress` finds the smallest failing input in any language."
        )


class Subject:
    def __init__(self, program: Program, forbidden: Iterable[str] = ()) -> None:
        """Raises UsageError if it cannot be edited. No edit brings in what is `forbidden`."""
        self.program, source = program, program.source
        self._forbidden = [name.rpartition(".")[2] for name in forbidden]
        require_python(program)
        used = set(source.units_ending(".py"))
        own = (
            file for file in source.files if file[0] in used and not file[0].startswith("judge/")
        )
        parsed = (SourceFile.parsed(*file) for file in own)
        self.files = {file.name: file for file in parsed if file}
        if source.entry not in self.files:
            raise UsageError(
                f"{source.name} cannot be edited: it has over {MAX_PARSED_BYTES >> 10} KiB, is "
                "nested too deeply, or needs a newer Python than judge's own."
            )

    def edits(self, clues: Clues, lines: Iterable[Line]) -> list[Edit]:
        wanted = set(lines)
        found = (
            edit
            for name, file in self.files.items()
            for edit in edits_of(file, clues, {n for other, n in wanted if other == name})
        )
        return sorted(filter(self._is_allowed, found), key=lambda edit: -edit.weight)

    def _is_allowed(self, edit: Edit) -> bool:
        if not (named := [name for name in self._forbidden if name.encode() in edit.new]):
            return True
        texts = self.files[edit.file].text[edit.start : edit.end], edit.new
        old, new = (set(names_in(text.decode(errors="replace"))) for text in texts)
        return (new - old).isdisjoint(named)

    def edited(self, edit: Edit) -> Program:
        return with_file(self.program, edit.file, self.files[edit.file].content_with(edit))

    def change(self, edit: Edit) -> Change:
        """As whole lines, without the indentation that they keep."""
        file = self.files[edit.file]
        first = file.line_at(edit.start)
        start, end = file.line_span(first, file.line_at(edit.end))
        before = file.text[start:end].decode()
        after = (file.text[start : edit.start] + edit.new + file.text[edit.end : end]).decode()
        indent = before[: len(before) - len(before.lstrip())]
        if (
            "\n" not in before + after
            and after.startswith(indent)
            and after[len(indent) :][:1].strip()
        ):
            before, after = before[len(indent) :], after[len(indent) :]
        return Change(edit.file, first, before, after)

    def guest(self) -> Program:
        """Its files, with the program that runs its edits beside its entry."""
        source, folder = self.program.source, dirname(self.program.source.entry)
        modules = [f for f in files("judge.explain.guest").iterdir() if f.name.endswith(".py")]
        entry = join(folder, f"{_GUEST}_main.py")
        added = {join(folder, _GUEST, module.name): module.read_bytes() for module in modules}
        added[entry] = f"from {_GUEST}.trials import main\nmain()\n".encode()
        added.update(added_files(source) if source.harness else ())
        every, used = (*source.files, *added.items()), (*self.files, *added)
        # The guest is the program. It starts the harness itself, once for each trial.
        guest = replace(source, files=every, entry=entry, units=used, harness=None)
        return make_program(guest, self.program.language)
