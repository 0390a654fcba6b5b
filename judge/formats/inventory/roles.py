"""Tell whether an unused program in a problem's folder was meant to take part in judging.

A checker, an interactor and a grader change verdicts. A solution, a generator or a script that runs
those does not. The role is read from the source code, or from the file's name if the code is
unclear.
"""

import contextlib
import enum
import os
from functools import cached_property
from pathlib import Path

from judge.formats.inventory.kinds import FileKind, is_header, is_source_name, words_of
from judge.syntax.traits import Traits, traits_of

_MAX_READ_BYTES = 128 << 10
_MAX_SOURCES = 50
"""A folder with more sources than this is taken for a collection of solutions.

Parsing them all would be too slow, so only those whose name or folder suggests a role are parsed.
"""
_SCRIPT_ENDINGS = (".sh", ".bash", ".bat", ".cmd", ".ps1", "")
_THIRD_ARGUMENT = ("$3", "${3}", "%3", "%~3")


class Role(enum.Enum):
    """The part that a program plays in judging. The value is its name in a message."""

    CHECKER = "a checker"
    INTERACTOR = "an interactor"
    GRADER = "a grader or driver"


_CHECKER_WORDS = """checker check chk cheker spj judge judger scorer compare comparator cmp
    evaluator corrector correttore"""
_BY_WORD = {
    **dict.fromkeys(_CHECKER_WORDS.split(), Role.CHECKER),
    **dict.fromkeys(("interactor", "interacter", "interactive", "manager"), Role.INTERACTOR),
    **dict.fromkeys(("grader", "driver", "stub", "implementer", "harness"), Role.GRADER),
}
_EVERYDAY_WORDS = frozenset({"check", "compare", "cmp", "judge"})
"""These words are weak evidence, because students also give them to their test scripts."""
_FILLERS = frozenset({"output", "answer", "sample", "custom", "special", "lib", "my", "the"})
# Names from the libraries and calling conventions that other judges give such programs.
_CHECKER_NAMES = """registerTestlibCmd registerLemonChecker registerChecker token_checker judge_ans
    judge_output CheckerResult"""
_BY_NAME_IN_SOURCE = {
    **dict.fromkeys(("registerInteraction", "interactor"), Role.INTERACTOR),
    **dict.fromkeys(_CHECKER_NAMES.split(), Role.CHECKER),
}


def role_named(stem: str) -> Role | None:
    """Return the role if the whole name means one, as `chk`, `spj_cpp` and `Graders` do."""
    words = words_of(stem)
    if "validator" in words and "output" in words:
        return Role.CHECKER
    words = [word for word in words if word not in _FILLERS and word not in ("c", "cpp", "py")]
    roles = [_role_of_word(word) for word in words]
    return roles[-1] if roles and all(roles) else None


def _role_of_word(word: str) -> Role | None:
    if sorted(word) == sorted("checker"):  # also with letters swapped by mistake
        return Role.CHECKER
    return _BY_WORD.get(word) or _BY_WORD.get(word.removesuffix("s"))


def read_traits(path: Path) -> Traits | None:
    """Return what the source defines, imports and reads, or None if that cannot be told."""
    try:
        with path.open("rb") as file:
            text = file.read(_MAX_READ_BYTES + 1)
    except OSError:
        return None
    if len(text) > _MAX_READ_BYTES or path.name == "testlib.h":
        return None
    is_python = not path.suffix and b"python" in text.partition(b"\n")[0]
    return traits_of(f"{path.name}.py" if is_python else path.name, text)


def looks_like_judge(traits: Traits) -> Role | None:
    """Return the role if the source shows a checker or an interactor."""
    for name, role in _BY_NAME_IN_SOURCE.items():
        if name in traits.names:
            return role
    reads_its_arguments = traits.arguments and (
        traits.variable_reads > 1 or (traits.variable_reads and traits.arguments > 2)
    )
    return Role.CHECKER if reads_its_arguments or "user_out" in traits.strings else None


def includes_testlib(path: Path) -> bool:
    """True if the source mentions testlib.h.

    This is much quicker than parsing it, which matters in a folder that may hold anything.
    """
    if not is_source_name(path.name):
        return False
    with contextlib.suppress(OSError), path.open("rb") as file:
        return b"testlib.h" in file.read(_MAX_READ_BYTES)
    return False


class ProgramsOfFolder:
    """The programs that lie side by side in one folder."""

    def __init__(self, kinds: dict[Path, FileKind], folder_role: Role | None) -> None:
        """`folder_role` is the role that the folder's own name means, as in `graders/`."""
        self._kinds, self._folder_role = kinds, folder_role
        self._traits: dict[Path, Traits | None] = {}

    def role_of(self, path: Path) -> Role | None:
        """Return the program's role, or None if it changes no verdict."""
        named = role_named(path.stem)
        if self._kinds[path] is FileKind.BINARY:
            if any(one.stem.lower() == _source_stem(path) for one in self._sources):
                return None
            return named or self._folder_role
        suggested = self._folder_role or _role_of_any_word(path.stem)
        if len(self._sources) > _MAX_SOURCES and not (named or suggested):
            return None
        traits = self._traits_of(path)
        if is_header(path.name) and not (traits and "main" in traits.defined):
            return None
        if traits is None:
            return self._role_of_unparsed(path, named)
        return self._role_of_parsed(path, traits, named, suggested)

    def _role_of_unparsed(self, path: Path, named: Role | None) -> Role | None:
        """Return the role of a shell script, or of a source that judge cannot parse."""
        is_script = path.suffix.lower() in _SCRIPT_ENDINGS
        if is_script and not (_is_plainly_named(path) or _takes_three_arguments(path)):
            return None
        return named or self._folder_role

    def _role_of_parsed(
        self, path: Path, traits: Traits, named: Role | None, suggested: Role | None
    ) -> Role | None:
        """Decide by the source, then by the whole name, then by one word of it or the folder."""
        if not traits.starts_programs and (shown := self._role_shown(path, traits)):
            return shown
        if named and not self._is_solution(path, traits, named):
            if _is_plainly_named(path) or not self._is_test_script(traits):
                return named
            return None
        if suggested and self._could_be(suggested, path, traits):
            return suggested
        return None

    def _role_shown(self, path: Path, traits: Traits) -> Role | None:
        """Return the role that the source itself shows, whatever the file is called."""
        if role := looks_like_judge(traits):
            return role
        return Role.GRADER if self._needs_submission(path, traits) else None

    def _needs_submission(self, path: Path, traits: Traits) -> bool:
        """True if the program calls or imports a solution that the folder does not have."""
        undefined = self._undefined_functions(path, traits)
        if "main" in traits.defined and undefined and undefined - self._defined:
            return True
        wanted = {_stem(name) for name in traits.imports if _is_solution_name(name)}
        is_java = traits.language == "java"
        if is_java and "Solution" in traits.names and "Solution" not in self._defined:
            wanted.add("solution")
        return bool(wanted - self._stems)

    def _could_be(self, role: Role, path: Path, traits: Traits) -> bool:
        """True if the source agrees with the role that a word in its name suggests."""
        if role is Role.GRADER:
            agrees = bool(self._undefined_functions(path, traits)) or self._imports_program(traits)
        else:
            agrees = traits.arguments > 1 or traits.fixed_reads > 2
        return agrees and not traits.starts_programs

    def _undefined_functions(self, path: Path, traits: Traits) -> set[str]:
        """Return the functions that the program calls, but that it and its headers only declare."""
        declared, defined = set(traits.declared), set(traits.defined)
        for name in traits.imports:
            if path.parent / name in self._kinds and (own := self._traits_of(path.parent / name)):
                declared |= own.declared
                defined |= own.defined
        return (declared & traits.called) - defined

    def _imports_program(self, traits: Traits) -> bool:
        return any(_stem(name) in self._stems and not is_header(name) for name in traits.imports)

    def _is_test_script(self, traits: Traits) -> bool:
        """True if the program runs other programs, or compares two output files."""
        compares_outputs = traits.fixed_reads == 2 and not traits.arguments
        return traits.starts_programs or compares_outputs or self._imports_program(traits)

    def _is_solution(self, path: Path, traits: Traits, named: Role) -> bool:
        """True if this is a complete solution that reads standard input, despite its name."""
        is_python = traits.language == "python"
        # A grader need not declare the student's functions, so it can look like a complete
        # solution.
        if named is Role.GRADER and not is_python:
            return False
        if traits.arguments or traits.fixed_reads > 1 or traits.variable_reads:
            return False
        is_whole = not traits.imports and not self._undefined_functions(path, traits)
        return is_whole and traits.reads_standard_input and not traits.starts_programs

    @cached_property
    def _stems(self) -> set[str]:
        return {path.stem.lower() for path in self._sources if not is_header(path.name)}

    @cached_property
    def _sources(self) -> list[Path]:
        return [path for path, kind in self._kinds.items() if kind is FileKind.SOURCE]

    @cached_property
    def _defined(self) -> set[str]:
        found = filter(None, map(self._traits_of, self._sources))
        return {name for traits in found for name in traits.defined}

    def _traits_of(self, path: Path) -> Traits | None:
        if path not in self._traits:
            self._traits[path] = read_traits(path)
        return self._traits[path]


def _role_of_any_word(stem: str) -> Role | None:
    for word in words_of(stem):
        if role := _role_of_word(word):
            return role
    return None


def _is_plainly_named(path: Path) -> bool:
    """True if the file's name means a role, and is not also usual for a student's script."""
    return bool(role_named(path.stem)) and not _EVERYDAY_WORDS.issuperset(words_of(path.stem))


def _stem(name: str) -> str:
    return os.path.basename(name).partition(".")[0].lower()


def _source_stem(binary: Path) -> str:
    """Return the lower-case stem of a binary's source: `checker` for `Checker$1.class`."""
    return binary.stem.lower().partition("$")[0]


def _is_solution_name(name: str) -> bool:
    return _stem(name) in ("solution", "submission", "student") and not is_header(name)


def _takes_three_arguments(script: Path) -> bool:
    """True if a shell script uses its third argument.

    A checker gets three files. A script that tries a solution on the samples needs fewer.
    """
    from pygments.lexers.shell import BashLexer, BatchLexer
    from pygments.token import Comment, is_token_subtype

    lexer = BatchLexer() if script.suffix.lower() in (".bat", ".cmd") else BashLexer()
    with script.open(errors="replace") as file:
        tokens = lexer.get_tokens(file.read(_MAX_READ_BYTES))
    code = "".join(text for kind, text in tokens if not is_token_subtype(kind, Comment))
    return any(spelling in code for spelling in _THIRD_ARGUMENT)
