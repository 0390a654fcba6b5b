"""Write an interactor as one function.

from judge.kit.interactor import interactor

@interactor
def interact(given, answer, submission):
    secret = given.integer()
    for _ in range(10):
        guess = submission.integer(1, 1000)
        submission.send("correct" if guess == secret else "higher" if guess < secret else "lower")
        if guess == secret:
            return None
    return "not found in 10 guesses"
"""

from __future__ import annotations

import os
import sys

from judge.kit.tokens import Output, examine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from judge.kit.tokens import Tokens

__all__ = ["interactor"]


class _Channel:
    """Stands in for `sys.stdout`, so that a plain `print` is flushed too."""

    def __init__(self) -> None:
        self._unsent: list[str] = []
        self._is_open = True

    def write(self, text: str) -> int:
        self._unsent.append(text)
        if "\n" in text:
            self.flush()
        return len(text)

    def flush(self) -> None:
        data = memoryview("".join(self._unsent).encode())
        self._unsent.clear()
        try:
            while data and self._is_open:
                data = data[os.write(1, data) :]
        except OSError:  # EPIPE, or EINVAL on Windows
            # A write to a program that is exiting succeeds or fails by chance, so it must not
            # decide the verdict. If the program ended too early, the next read reports that.
            self._is_open = False

    def close(self) -> None:
        self.flush()
        self._is_open = False
        os.close(1)


class Submission(Output):
    """The running submission: read its tokens, and `send` it lines."""

    def __init__(self, channel: _Channel) -> None:
        super().__init__()
        self._channel = channel

    def send(self, *values: object) -> None:
        """Write the values as one line, at once."""
        self._channel.write(" ".join(map(str, values)) + "\n")

    def _read_more(self) -> bool:
        self._channel.flush()
        return super()._read_more()

    def _finish(self) -> None:
        self._channel.close()  # Otherwise a submission that reads all its input would wait.
        super()._finish()


def interactor(function: Callable[[Tokens, Tokens, Submission], str | None]) -> None:
    """This decorator calls `function(input, answer, submission)` at once, so put it last.

    The function returns None to accept, or else a message that says what is wrong. An exception
    counts as the interactor's fault.
    """
    sys.stdout.flush()
    sys.stdout = channel = _Channel()
    examine(function, Submission(channel))
