"""Put obstacles into words. Every text here is fixed, so any of them may be shown to a student."""

from types import MappingProxyType

from msgspec import Struct

from judge.model.blame import Obstacle


class _Wording(Struct, frozen=True):
    of_one: str
    of_several: str
    """Both follow "1 program" or "14 programs"."""
    advice: str


_WORDINGS = MappingProxyType(
    {
        Obstacle.MISSING_PACKAGE: _Wording(
            "needs a package that is not installed here",
            "need a package that is not installed here",
            "Do without it, or hand it in too if it is your own.",
        ),
        Obstacle.MISSING_HEADER: _Wording(
            "includes a header that this system lacks",
            "include a header that this system lacks",
            "Keep to the standard headers, or hand it in too if it is your own.",
        ),
        Obstacle.MISSING_NAME: _Wording(
            "uses a name that is not defined here but may be on another system",
            "use a name that is not defined here but may be on another system",
            "Keep to the standard library, or define it if it is your own.",
        ),
        Obstacle.NEWER_VERSION: _Wording(
            "needs a newer version of its language",
            "need a newer version of their language",
            "Write that part in the older way.",
        ),
        Obstacle.SYSTEM_CALL: _Wording(
            "asks the system for something that is refused here",
            "ask the system for something that is refused here",
            "A program can start no process, and has no network, screen or terminal.",
        ),
        Obstacle.NAMED_FILE: _Wording(
            "opens a file by its name",
            "open a file by its name",
            "Read standard input and write standard output instead, without freopen or open.",
        ),
        Obstacle.EXIT_STATUS: _Wording(
            "prints right answers but ends with an exit status",
            "print right answers but end with an exit status",
            "End with status 0: in C and C++, write `int main` and `return 0;`.",
        ),
        Obstacle.WAIT_FOR_ENTER: _Wording(
            "waits for Enter after its input has ended",
            "wait for Enter after their input has ended",
            "Nobody presses a key here, so stop reading at the end of the input.",
        ),
        Obstacle.OPTIMISATION: _Wording(
            "does better without optimisation",
            "do better without optimisation",
            "It relies on undefined behaviour, such as a missing `return` or an unset variable.",
        ),
        Obstacle.STANDARD: _Wording(
            "does better under another standard of its language",
            "do better under another standard of their language",
            "Change what the compiler refuses under this one.",
        ),
        Obstacle.INTERPRETER: _Wording(
            "does better with another installed interpreter",
            "do better with another installed interpreter",
            "It depends on that interpreter's version or packages.",
        ),
        Obstacle.PACKAGE_VERSION: _Wording(
            "does better as an older version of a package would run it",
            "do better as an older version of a package would run them",
            "Convert numpy's numbers before they are printed, as with `.tolist()`.",
        ),
        Obstacle.UNUSED_IMPORTS: _Wording(
            "fails on an import that it never uses",
            "fail on an import that they never use",
            "Remove that import.",
        ),
        Obstacle.LOOK_ALIKE_SPACES: _Wording(
            "holds characters that only look like spaces",
            "hold characters that only look like spaces",
            "They come with pasted text. Replace them with ordinary spaces.",
        ),
        Obstacle.WRAPPED_CODE: _Wording(
            "has a Markdown fence or a notebook's commands around its code",
            "have a Markdown fence or a notebook's commands around their code",
            "Keep only the code itself.",
        ),
    }
)


def what_it_does(obstacle: Obstacle) -> str:
    return _WORDINGS[obstacle].of_one


def about_programs(obstacle: Obstacle, count: int) -> str:
    wording = _WORDINGS[obstacle]
    return f"1 program {wording.of_one}" if count == 1 else f"{count} programs {wording.of_several}"


def for_author(obstacle: Obstacle, setting: str = "") -> str:
    """`setting` is what a second run used instead of ours."""
    wording, instead = _WORDINGS[obstacle], f" ({setting})" if setting else ""
    return f"The program {wording.of_one}{instead}. {wording.advice}"
