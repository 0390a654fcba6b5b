"""Which protections this machine offers, and the rules for one box."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from msgspec import Struct

from judge.model.program import Language
from judge.sandbox.box import Box, temporary_root

_SWITCH = "JUDGE_SANDBOX_FEATURES"


class Confinement(Struct, frozen=True):
    landlock_abi: int = 0
    server_filter: bytes = b""
    child_filter: bytes = b""
    compiler_filter: bytes = b""
    hidden: tuple[str, ...] = ()
    """Never readable, even where they lie among the interpreter's libraries."""
    gaps: tuple[str, ...] = ("--no-sandbox was given",)
    """Why protections are missing, if any are."""

    @classmethod
    def detect(cls, hidden: Iterable[Path] = ()) -> Self:
        """The most that this machine can do.

        JUDGE_SANDBOX_FEATURES="landlock=2,seccomp=0" takes features away, to imitate another one.
        """
        if sys.platform != "linux":
            return cls(gaps=("the sandbox needs Linux",))
        from judge.sandbox import landlock, seccomp

        caps = dict(item.partition("=")[::2] for item in os.environ.get(_SWITCH, "").split(","))
        abi, filters, gaps = 0, (b"", b"", b""), []
        try:
            abi = landlock.abi_version()
            if caps.get("landlock", "").isdigit():
                abi = min(abi, int(caps["landlock"]))
            if not abi:
                raise OSError(f"switched off by {_SWITCH}")
        except OSError as error:
            gaps.append(f"no Landlock, so files are not protected ({error})")
        try:
            if caps.get("seccomp") == "0":
                raise OSError(f"switched off by {_SWITCH}")
            filters = seccomp.build_filters(guard_truncation=abi < landlock.TRUNCATE_ABI)
        except OSError as error:
            gaps.append(f"no seccomp, so the network and processes are not blocked ({error})")
        paths = (*hidden, Path(__file__).parents[1], Path(temporary_root()))
        return cls(abi, *filters, tuple(map(os.path.realpath, paths)), tuple(gaps))

    @property
    def is_full(self) -> bool:
        return not self.gaps

    @property
    def shortfall(self) -> str | None:
        return "; ".join(self.gaps) or None

    def ruleset(
        self, language: Language, box: Box, *, is_compiler: bool, also_readable: Iterable[str] = ()
    ) -> int | None:
        """The descriptor of a Landlock ruleset for runs in this box."""
        if not self.landlock_abi:
            return None
        from judge.sandbox import grants, landlock

        granted = grants.for_run(language, box, self.hidden, is_compiler=is_compiler)
        extra = ((path, landlock.READ_FILE) for path in also_readable)
        return landlock.build_ruleset(self.landlock_abi, (*granted, *extra))
