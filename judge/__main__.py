"""Start the `judge` command, and keep Python's own start and end short."""

import atexit
import gc
import os
import sys


def main() -> None:
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    exit_code = None

    def exit_at_once() -> None:
        """Skip the freeing of every module, which takes a twentieth of a short run."""
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (AttributeError, OSError, ValueError):
            return  # Python's own exit deals with a stream that is missing or broken
        if exit_code is not None:
            os._exit(exit_code)

    atexit.register(exit_at_once)  # it runs last, after threads have ended and other handlers run
    import judge.cli

    exit_code = judge.cli.main()
    sys.exit(exit_code)


if __name__ == "__main__":
    main()
