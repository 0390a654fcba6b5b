"""Turn the graders of a Polygon package into the problem's drivers."""

import posixpath

from msgspec.structs import replace

from judge.authoring.importing.context import ImportContext, some_of
from judge.errors import UsageError
from judge.formats.own.programs import ProgramFinder
from judge.graders.registry import grader_for
from judge.languages import MAX_SOURCE_MB
from judge.languages.sources import HEADERS
from judge.syntax.java.outline import outline_of

_DRIVERS = (
    ((".c",), "driver.c"),
    ((".cpp", ".cc", ".cxx"), "driver.cpp"),
    ((".java",), "Driver.java"),
    ((".py",), "driver.py"),
)


def driver_names(context: ImportContext) -> dict[str, str]:
    """Return the name that each grader gets as a driver, by its path in the package.

    Raise UsageError for a file that solutions need and that cannot be carried over.
    """
    names: dict[str, str] = {}
    for file in context.package.grader_files:
        path, lowered = file.path, file.path.lower()
        if not context.files.find(path):
            raise context.files.error(f"its grader's file {path} is missing. Download it again.")
        name = next((name for endings, name in _DRIVERS if lowered.endswith(endings)), None)
        if not (file.is_compiled or name == "driver.py"):
            raise context.files.error(
                f"its solutions are given {path} as they run, which the import cannot carry over. "
                "Remove it from the solutions' resources, import, and list it under `handout`."
            )
        if name and not _is_java_helper(context, path):
            if other := next((other for other in names if names[other] == name), None):
                raise context.files.error(
                    f"its solutions are built with both {other} and {path}, but a driver is one "
                    "source. Have one #include the other, and mark only that one for solutions."
                )
            names[path] = name
    return names


def _is_java_helper(context: ImportContext, path: str) -> bool:
    is_java = path.lower().endswith(".java")
    return is_java and not outline_of(context.files.read(path, MAX_SOURCE_MB)).mains


def adopt_drivers(context: ImportContext, names: dict[str, str]) -> None:
    """Read the drivers that were copied under these `names`, and run solutions with them."""
    paths = [file.path for file in context.package.grader_files]
    if not paths:
        return
    finder = ProgramFinder(context.folder, {}, ())
    problem = replace(
        context.problem, driver=finder.driver(), compiled_drivers=finder.compiled_drivers()
    )
    for path, name in names.items():
        if context.folder / name not in problem.drivers:
            raise context.files.error(
                f"its grader {path} must have a main function, and call functions that it only "
                "declares. judge can build solutions with no other."
            )
    try:
        grader_for(problem).harness(problem)
    except UsageError:
        path = next(path for path, name in names.items() if name == "driver.py")
        raise context.files.error(
            f"its grader {path} must be in Python 3, and `import solution`. Change or remove it."
        ) from None
    used = {name for driver in problem.compiled_drivers for name, _ in driver.files}
    others = [path for path in paths if path not in names and posixpath.basename(path) not in used]
    if not names:
        raise context.files.error(
            f"its solutions are built with {some_of(others)}, but judge needs a grader with a main "
            "function in C, C++, Java or Python. Add one."
        )
    context.problem = problem
    if lost := [path for path in others if not path.lower().endswith(HEADERS)]:
        context.notes.append(f"no solution is built with {some_of(lost)}, as no driver uses it")
    renamed = ", ".join(f"{posixpath.basename(path)} is {name}" for path, name in names.items())
    context.notes.append(f"the grader {renamed}, which a handout would give to students")
