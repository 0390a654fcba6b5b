"""A Python program whose files are parsed, so that it can be edited.

It lists its possible edits, applies one, and packs itself with the code that runs trials.
"""

from collections.abc import Collection, Iterable
from importlib.resources import files
from posixpath import dirname, join

from msgspec.structs import replace

from judge.errors import UsageError
from judge.explain.edits.editor import ObservedValues
from judge.explain.edits.families import edits_of
from judge.explain.edits.source import Edit, SourceFile
from judge.languages.python.compiling import added_files
from judge.languages.sources import make_program
from judge.model.explanation import Change
from judge.model.program import Program
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.python.tokens import names_in

SourceLine = tuple[str, int]
"""A file's name, and the number of a line in it."""

_GUEST = "_judge_guest"


def require_python(program: Program) -> None:
    if program.language.family != "python":
        raise UsageError(
            f"{program.source.name} is in {program.language.name}, and judge can edit only Python. "
            "`judge stress` finds the smallest failing input in any language, if cases have inputs."
        )


class Subject:
    def __init__(self, program: Program, forbidden: Iterable[str] = ()) -> None:
        """Parse the program, or raise UsageError. No edit will bring in a `forbidden` name."""
        self.program, source = program, program.source
        self._forbidden = [name.split(".")[-1] for name in forbidden]
        require_python(program)
        used = set(source.units_ending(".py"))
        self.files: dict[str, SourceFile] = {}
        for name, content in source.files:
            is_own = name in used and not name.startswith("judge/")
            if is_own and (file := SourceFile.parsed(name, content)):
                self.files[name] = file
        if source.entry not in self.files:
            raise UsageError(
                f"{source.name} cannot be edited: it has over {MAX_PARSED_BYTES >> 10} KiB, is "
                "nested too deeply, or needs a newer Python than judge's own."
            )

    def all_lines(self) -> set[SourceLine]:
        return {
            (name, number)
            for name, file in self.files.items()
            for number in range(1, len(file.lines) + 1)
        }

    def edits(self, observed: ObservedValues, lines: Collection[SourceLine]) -> list[Edit]:
        """Return the allowed edits of these lines, those likeliest to fix a mistake first."""
        found = []
        for name, file in self.files.items():
            numbers = {number for of_file, number in lines if of_file == name}
            found += edits_of(file, observed, numbers)
        return sorted(filter(self._is_allowed, found), key=lambda edit: -edit.weight)

    def _is_allowed(self, edit: Edit) -> bool:
        """True unless the edit adds a use of a forbidden name."""
        possibly_added = [name for name in self._forbidden if name.encode() in edit.new]
        if not possibly_added:
            return True
        old_names = names_in(self.files[edit.file].text_between(edit.start, edit.end))
        new_names = names_in(edit.new.decode(errors="replace"))
        return set(new_names).difference(old_names).isdisjoint(possibly_added)

    def edited(self, edit: Edit) -> Program:
        return self.files[edit.file].applied_to(self.program, edit)

    def change(self, edit: Edit) -> Change:
        """Return the edit as it is shown: whole lines, or one line without its indentation."""
        file = self.files[edit.file]
        first = file.line_at(edit.start)
        start, end = file.line_span(first, file.line_at(edit.end))
        before = file.text[start:end].decode()
        after = (file.text[start : edit.start] + edit.new + file.text[edit.end : end]).decode()
        indent = _indent_of(before)
        is_one_line = "\n" not in before + after
        if is_one_line and after.strip() and _indent_of(after) == indent:
            before, after = before.removeprefix(indent), after.removeprefix(indent)
        return Change(edit.file, first, before, after)

    def guest(self) -> Program:
        """Return the program that runs the trials: these files, and `guest/` beside the entry."""
        source = self.program.source
        folder = dirname(source.entry)
        added = {
            join(folder, _GUEST, module.name): module.read_bytes()
            for module in files("judge.explain.guest").iterdir()
            if module.name.endswith(".py")
        }
        entry = join(folder, f"{_GUEST}_main.py")
        added[entry] = f"from {_GUEST}.trials import main\nmain()\n".encode()
        if source.harness:
            added.update(added_files(source))
        guest = replace(
            source,
            files=(*source.files, *added.items()),
            entry=entry,
            units=(*self.files, *added),
            harness=None,  # the guest starts the harness itself, once for each trial
        )
        return make_program(guest, self.program.language)


def _indent_of(line: str) -> str:
    return line.removesuffix(line.lstrip())
