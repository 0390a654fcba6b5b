"""The rules that Landlock and seccomp apply."""

from collections.abc import Iterable

from msgspec import Struct

from judge.model.program import Language
from judge.sandbox.folders.box import Box
from judge.sandbox.linux import grants, landlock


class Confinement(Struct, frozen=True):
    landlock_abi: int = 0
    server_filter: bytes = b""
    child_filter: bytes = b""
    compiler_filter: bytes = b""
    hidden: tuple[str, ...] = ()
    """Never readable, even where they lie among the interpreter's libraries."""

    def ruleset(
        self, language: Language, box: Box, *, is_compiler: bool, also_readable: Iterable[str] = ()
    ) -> int | None:
        """The descriptor of a Landlock ruleset for runs in this box."""
        if not self.landlock_abi:
            return None
        granted = grants.for_run(language, box, self.hidden, is_compiler=is_compiler)
        extra = ((path, landlock.READ_FILE) for path in also_readable)
        return landlock.build_ruleset(self.landlock_abi, (*granted, *extra))
