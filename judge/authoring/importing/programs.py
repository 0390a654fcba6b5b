"""Copy a package's checker, interactor, validator, generators and graders, with their files."""

import os
import shutil
from pathlib import Path

from msgspec import Struct, field

from judge.authoring.importing.context import ImportContext, Unrunnable, some_of
from judge.authoring.importing.graders import adopt_drivers, driver_names
from judge.authoring.safe_names import SafeNames, is_plain
from judge.formats.ignored_programs import PROGRAM_ENDINGS
from judge.formats.own import SET_ASIDE
from judge.formats.polygon.package import ProgramFile

GENERATORS, _ATTACHMENTS = "generators", "attachments"
_ROLES = ("checker", "interactor", "validator", "generator", "driver")
_OUR_NAMES = ("data", "pictures", "problem.yaml", GENERATORS, _ATTACHMENTS, SET_ASIDE)
_TOKENS: dict[str, object] = {"compare": "tokens"}
_COMPARISONS: dict[str, dict[str, object]] = {
    **dict.fromkeys(("wcmp", "ncmp", "hcmp", "icmp"), _TOKENS),
    **{f"rcmp{digits}": _TOKENS | {"float_tolerance": 10.0**-digits} for digits in (4, 6, 9)},
    "dcmp": _TOKENS | {"float_tolerance": 1e-6},
    "lcmp": {"compare": "lines"},
}
"""The settings that can replace a standard checker of testlib's, by that checker's name."""


class Programs(Struct):
    """The programs of the package, as they lie in the new problem's folder."""

    roles: dict[str, Path] = field(default_factory=dict)
    """The path of each program by its role: `checker`, `interactor` or `validator`."""
    generators: dict[str, Path] = field(default_factory=dict)
    """The path of each generator, by each name that a script may call it, in lower case."""
    unrunnable: dict[str, str] = field(default_factory=dict)
    """The reason why a generator cannot run, by the same keys as in `generators`."""
    comparison: dict[str, object] = field(default_factory=dict)
    """The settings that replace the checker, if it cannot run."""
    attachments: list[Path] = field(default_factory=list)


def carry_programs(context: ImportContext) -> Programs:
    programs, package = Programs(), context.package
    drivers = driver_names(context)
    beside_generators = _copy_resources(context, drivers)
    adopt_drivers(context, drivers)
    _copy_roles(context, programs)
    _copy_generators(context, programs, beside_generators)
    names = SafeNames()
    for path in filter(context.files.find, package.attachments):
        target = context.folder / _ATTACHMENTS / names.for_file(path.rpartition("/")[2])
        programs.attachments.append(context.copy(path, target))
    named = (*package.resources, *package.attachments)
    if lost := [path for path in named if not context.files.find(path)]:
        context.notes.append(f"problem.xml names files that are not there: {some_of(lost)}")
    return programs


def _copy_resources(context: ImportContext, drivers: dict[str, str]) -> dict[str, str]:
    """Copy the resource files into the problem's folder, and each of the `drivers` under its name.

    A file whose name would have a special meaning there, such as `checker.cpp`, goes into the
    folder of generators. Return a map from each such file's name to its path in the package.
    """
    seen: dict[str, str] = {}
    moved = {}
    for path in filter(context.files.find, context.package.resources):
        if path in drivers:
            context.copy(path, context.folder / drivers[path])
            continue
        name = path.rpartition("/")[2]
        if not is_plain(name):
            context.notes.append(
                f"the resource {path} is left out: not every system takes its name"
            )
            continue
        if (other := seen.setdefault(name.casefold(), path)) != path:
            raise context.files.error(
                f"the resources {other} and {path} have one name. Rename one."
            )
        stem, ending = os.path.splitext(name.lower())
        has_role = stem in _ROLES and ending[1:] in ("", *PROGRAM_ENDINGS.split())
        if has_role or name.lower() in _OUR_NAMES or (stem.startswith("statement") and ending):
            moved[name] = path
        folder = context.folder / GENERATORS if name in moved else context.folder
        context.copy(path, folder / name)
    return moved


def _copy_roles(context: ImportContext, programs: Programs) -> None:
    """Copy and compile the checker, the interactor and the first validator."""
    package = context.package
    sources = {
        "checker": package.checker,
        "interactor": package.interactor,
        "validator": next(iter(package.validators), None),
    }
    failures: dict[str, str] = {}
    for role, source in sources.items():
        if source and (reason := context.why_unrunnable(source)):
            failures[role] = reason
        elif source:
            programs.roles[role] = _place(context, source, role)
    unbuilt = context.build_failures({path: role for role, path in programs.roles.items()})
    for role, path in list(programs.roles.items()):
        if path in unbuilt:
            failures[role] = unbuilt[programs.roles.pop(role)]
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    if not package.checker and (package.standard_checker or not package.interactor):
        failures["checker"] = "its source is not in the package"
    for role, why in failures.items():
        _do_without(context, programs, role, sources[role], why)
    for other in package.validators[1:]:
        context.set_aside(other)
        context.notes.append(f"a problem has one validator, so {other.name} is in {SET_ASIDE}/")


def _place(context: ImportContext, source: ProgramFile, role: str) -> Path:
    """Copy a program under its role's name. A Java file must keep its name, so it gets a folder."""
    name = SafeNames().for_file(source.name)
    if name.lower().endswith(".java"):
        return context.copy(source.path, context.folder / role / name).parent
    return context.copy(source.path, context.folder / f"{role}{os.path.splitext(name)[1]}")


def _do_without(
    context: ImportContext, programs: Programs, role: str, source: ProgramFile | None, why: str
) -> None:
    """Go on without a program that cannot run, or raise UsageError if verdicts depend on it."""
    stock = context.package.standard_checker if role == "checker" else ""
    called = f"the {role}"
    if stock:
        called += f" std::{stock}.cpp"
    elif source and source.name:
        called += f" {source.name}"
    message = f"{called} cannot run: {why}"
    if role == "validator":
        context.notes.append(f"no input is validated, as {message}")
    elif stock in _COMPARISONS and not context.package.interactor:
        programs.comparison = _COMPARISONS[stock]
        context.notes.append(f"`compare: {programs.comparison['compare']}` judges, as {message}")
    elif stock and not source:
        raise context.files.error(
            f"{message}. Add checkers/{stock}.cpp and testlib.h of https://github.com/MikeMirzayanov/"
            "testlib to its folder files/, the first under the name that problem.xml has for it."
        )
    else:
        raise context.files.error(f"{message}. No verdict could be given without it.")
    if source:
        context.set_aside(source)


def _copy_generators(context: ImportContext, programs: Programs, resources: dict[str, str]) -> None:
    names, paths = SafeNames(resources), {path: name for name, path in resources.items()}
    idle = []
    for source in context.package.executables:
        keys = (source.name.lower(), os.path.splitext(source.name.lower())[0])
        if reason := context.why_unrunnable(source):
            programs.unrunnable |= dict.fromkeys(keys, reason)
            context.set_aside(source)
            idle.append(source.name)
            continue
        path = context.folder / GENERATORS / (paths.get(source.path) or names.for_file(source.name))
        if source.path not in paths:
            context.copy(source.path, path)
        for key in keys:
            if programs.generators.setdefault(key, path) != path:
                programs.unrunnable[key] = "two programs have that name"
    if idle:
        listed = some_of(idle)
        context.notes.append(f"generators that judge cannot run are in {SET_ASIDE}/: {listed}")


def generator_called(programs: Programs, word: str) -> Path | str:
    """Return the path of the generator that a script calls, or the reason why there is none."""
    key = word.lower().removesuffix(".exe")
    return programs.unrunnable.get(key) or programs.generators.get(key, Unrunnable.MISSING)
