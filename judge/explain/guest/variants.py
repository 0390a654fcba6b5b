"""Compile a program with one edit, and have its imports see that edit."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


class Variants:
    def __init__(
        self,
        guest_path: str,
        entry: str,
        sources: dict[str, tuple[bytes, list[int]]],
        start: str | None,
    ) -> None:
        """Each source comes with the offsets at which it may be cut and compiled in pieces."""
        root = os.path.join(os.path.dirname(guest_path), *[os.pardir] * entry.count("/"))
        self._paths = {name: os.path.normpath(os.path.join(root, name)) for name in sources}
        self.names = {path: name for name, path in self._paths.items()}
        self.entry_path = self._paths[entry]
        self._entry, self._sources = entry, sources
        self._pieces: dict[tuple[str, int, int], CodeType] = {}
        self._edited: dict[str, CodeType] = {}
        self._imported: list[str] = []
        loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
        plain_code = loader.get_code
        self._start: CodeType | None = None
        if start:
            self.entry_path = os.path.normpath(os.path.join(root, start))
            self._start = plain_code(loader("__main__", self.entry_path), "__main__")

        def get_code(loading: Any, module: str) -> Any:
            if not (name := self.names.get(os.path.normpath(loading.path))):
                return plain_code(loading, module)
            self._imported.append(module)
            return self._edited.get(name) or self._piece(name, 0, len(sources[name][0]))

        loader.get_code = get_code

    def select(self, name: str, start: int, end: int, new: bytes) -> list[CodeType] | None:
        """The entry's code, in pieces; None if the edit does not compile."""
        text, cuts = self._sources[name]
        self._edited = {}
        try:
            if self._start or name != self._entry:
                self._edited[name] = self._compile(name, text[:start] + new + text[end:])
                return [
                    self._start or self._piece(self._entry, 0, len(self._sources[self._entry][0]))
                ]
            if start == end and not new:
                return [self._piece(name, 0, len(text))]
            # Compiling is most of a short trial, and a long template is mostly left as it is.
            first = max((cut for cut in cuts if cut < start), default=0)
            last = min((cut for cut in cuts if cut > end), default=len(text))
            edited = self._compile(name, text[first:start] + new + text[end:last])
            return [self._piece(name, 0, first), edited, self._piece(name, last, len(text))]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    def forget_modules(self) -> None:
        while self._imported:
            sys.modules.pop(self._imported.pop(), None)

    def _piece(self, name: str, start: int, end: int) -> CodeType:
        if (key := (name, start, end)) not in self._pieces:
            self._pieces[key] = self._compile(name, self._sources[name][0][start:end])
        return self._pieces[key]

    def _compile(self, name: str, text: bytes) -> CodeType:
        return compile(text.decode(), self._paths[name], "exec", dont_inherit=True)
