"""The words for each `Obstacle`: a reason other than its logic why a program may fail here.

Every text is fixed and holds nothing from a case, so any of them may be shown to a student.
"""

from types import MappingProxyType

from msgspec import Struct

from judge.model.blame import Obstacle


class _ObstacleWording(Struct, frozen=True):
    of_one: str
    """The words that follow "1 program"."""
    of_several: str
    """The words that follow a plural, such as "14 programs"."""
    advice: str
    """The sentence that tells the program's author what to do."""


_WORDINGS = MappingProxyType(
    {
        Obstacle.MISSING_PACKAGE: _ObstacleWording(
            "needs a package that is not installed here",
            "need a package that is not installed here",
            "Do without it, or hand it in too if it is your own.",
        ),
        Obstacle.MISSING_HEADER: _ObstacleWording(
            "includes a header that this system lacks",
            "include a header that this system lacks",
            "Keep to the standard headers, or hand it in too if it is your own.",
        ),
        Obstacle.MISSING_NAME: _ObstacleWording(
            "uses a name that is not defined here but may be on another system",
            "use a name that is not defined here but may be on another system",
            "Keep to the standard library, or define it if it is your own.",
        ),
        Obstacle.NEWER_VERSION: _ObstacleWording(
            "needs a newer version of its language",
            "need a newer version of their language",
            "Write that part in the older way.",
        ),
        Obstacle.SYSTEM_CALL: _ObstacleWording(
            "asks the system for something that is refused here",
            "ask the system for something that is refused here",
            "A program can start no process, and has no network, screen or terminal.",
        ),
        Obstacle.NAMED_FILE: _ObstacleWording(
            "opens a file by its name",
            "open a file by its name",
            "Read standard input and write standard output instead, without freopen or open.",
        ),
        Obstacle.EXIT_STATUS: _ObstacleWording(
            "prints right answers but ends with an exit status",
            "print right answers but end with an exit status",
            "End with status 0: in C and C++, write `int main` and `return 0;`.",
        ),
        Obstacle.WAIT_FOR_ENTER: _ObstacleWording(
            "waits for Enter after its input has ended",
            "wait for Enter after their input has ended",
            "Nobody presses a key here, so stop reading at the end of the input.",
        ),
        Obstacle.OPTIMISATION: _ObstacleWording(
            "does better without optimisation",
            "do better without optimisation",
            "It relies on undefined behaviour, such as a missing `return` or an unset variable.",
        ),
        Obstacle.STANDARD: _ObstacleWording(
            "does better under another standard of its language",
            "do better under another standard of their language",
            "Change what the compiler refuses under this one.",
        ),
        Obstacle.INTERPRETER: _ObstacleWording(
            "does better with another installed interpreter",
            "do better with another installed interpreter",
            "It depends on that interpreter's version or packages.",
        ),
        Obstacle.PACKAGE_VERSION: _ObstacleWording(
            "does better as an older version of a package would run it",
            "do better as an older version of a package would run them",
            "Convert numpy's numbers before they are printed, as with `.tolist()`.",
        ),
        Obstacle.UNUSED_IMPORTS: _ObstacleWording(
            "fails on an import that it never uses",
            "fail on an import that they never use",
            "Remove that import.",
        ),
        Obstacle.LOOK_ALIKE_SPACES: _ObstacleWording(
            "holds characters that only look like spaces",
            "hold characters that only look like spaces",
            "They come with pasted text. Replace them with ordinary spaces.",
        ),
        Obstacle.WRAPPED_CODE: _ObstacleWording(
            "has a Markdown fence or a notebook's commands around its code",
            "have a Markdown fence or a notebook's commands around their code",
            "Keep only the code itself.",
        ),
    }
)


def what_it_does(obstacle: Obstacle) -> str:
    """Return the words that follow "the program", such as "opens a file by its name"."""
    return _WORDINGS[obstacle].of_one


def about_programs(obstacle: Obstacle, count: int) -> str:
    """Return a phrase such as "14 programs open a file by its name"."""
    wording = _WORDINGS[obstacle]
    return f"1 program {wording.of_one}" if count == 1 else f"{count} programs {wording.of_several}"


def for_author(obstacle: Obstacle, setting: str = "") -> str:
    """Return the obstacle and the advice on it, in sentences for the program's author.

    `setting` is what a second run used instead of judge's own choice, such as another standard.
    """
    wording = _WORDINGS[obstacle]
    instead = f" ({setting})" if setting else ""
    return f"The program {wording.of_one}{instead}. {wording.advice}"
