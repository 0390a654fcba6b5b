"""Carry over the checker, interactor, validator, generators and the files that they use."""

import os
import shutil
from pathlib import Path

from msgspec import Struct, field

from judge.authoring.importing.context import UNUSED, ImportContext
from judge.authoring.importing.names import Names, is_plain, some_of
from judge.formats.ignored_programs import PROGRAM_ENDINGS
from judge.formats.polygon.package import Source

GENERATORS, _ATTACHMENTS = "generators", "attachments"
_ROLES = ("checker", "interactor", "validator", "generator", "driver")
_OUR_NAMES = ("data", "pictures", "problem.yaml", GENERATORS, _ATTACHMENTS, UNUSED)
_TOKENS: dict[str, object] = {"compare": "tokens"}
_COMPARISONS: dict[str, dict[str, object]] = {
    **dict.fromkeys(("wcmp", "ncmp", "hcmp", "icmp"), _TOKENS),
    **{f"rcmp{digits}": _TOKENS | {"float_tolerance": 10.0**-digits} for digits in (4, 6, 9)},
    "dcmp": _TOKENS | {"float_tolerance": 1e-6},
    "lcmp": {"compare": "lines"},
}
"""For those of testlib's standard checkers that one of ours can stand in for."""


class Programs(Struct):
    roles: dict[str, Path] = field(default_factory=dict)
    generators: dict[str, Path] = field(default_factory=dict)
    """By the names that commands may call them, in lower case."""
    obstacles: dict[str, str] = field(default_factory=dict)
    """Why a generator, by those names too, cannot run."""
    comparison: dict[str, object] = field(default_factory=dict)
    """The settings that stand in for the checker."""
    attachments: list[Path] = field(default_factory=list)


def carry_programs(bench: ImportContext) -> Programs:
    programs, package = Programs(), bench.package
    beside_generators = _resources(bench)
    _roles(bench, programs)
    _generators(bench, programs, beside_generators)
    names = Names()
    for path in filter(bench.files.find, package.attachments):
        target = bench.folder / _ATTACHMENTS / names.for_file(path.rpartition("/")[2])
        programs.attachments.append(bench.copy(path, target))
    if lost := [p for p in (*package.resources, *package.attachments) if not bench.files.find(p)]:
        bench.notes.append(f"problem.xml names files that are not there: {some_of(lost)}")
    return programs


def _resources(bench: ImportContext) -> dict[str, str]:
    """Those that would mean something else in the problem's folder go beside the generators.

    It returns these, by name.
    """
    seen: dict[str, str] = {}
    moved = {}
    for path in filter(bench.files.find, bench.package.resources):
        name = path.rpartition("/")[2]
        if not is_plain(name):
            bench.notes.append(f"the resource {path} is left out: not every system takes its name")
            continue
        if (other := seen.setdefault(name.casefold(), path)) != path:
            raise bench.files.error(f"the resources {other} and {path} have one name. Rename one.")
        stem, ending = os.path.splitext(name.lower())
        has_role = stem in _ROLES and ending[1:] in ("", *PROGRAM_ENDINGS.split())
        if has_role or name.lower() in _OUR_NAMES or (stem.startswith("statement") and ending):
            moved[name] = path
        bench.copy(path, bench.folder / (GENERATORS if name in moved else "") / name)
    return moved


def _roles(bench: ImportContext, programs: Programs) -> None:
    package = bench.package
    sources = {
        "checker": package.checker,
        "interactor": package.interactor,
        "validator": next(iter(package.validators), None),
    }
    failures = {}
    for role, source in sources.items():
        if source and (obstacle := bench.obstacle(source)):
            failures[role] = obstacle
        elif source:
            programs.roles[role] = _place(bench, source, role)
    unbuilt = bench.build_failures({path: role for role, path in programs.roles.items()})
    for role, path in list(programs.roles.items()):
        if path in unbuilt:
            failures[role] = unbuilt[programs.roles.pop(role)]
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    if not package.checker and (package.standard_checker or not package.interactor):
        failures["checker"] = "its source is not in the package"
    for role, why in failures.items():
        _do_without(bench, programs, role, sources[role], why)
    for other in package.validators[1:]:
        bench.set_aside(other)
        bench.notes.append(f"a problem has one validator, so {other.name} is in {UNUSED}/")


def _place(bench: ImportContext, source: Source, role: str) -> Path:
    """A Java file is named after its class, and so gets a folder."""
    name = Names().for_file(source.name)
    if name.lower().endswith(".java"):
        return bench.copy(source.path, bench.folder / role / name).parent
    return bench.copy(source.path, bench.folder / f"{role}{os.path.splitext(name)[1]}")


def _do_without(
    bench: ImportContext, programs: Programs, role: str, source: Source | None, why: str
) -> None:
    stock = bench.package.standard_checker if role == "checker" else ""
    called = f"std::{stock}.cpp" if stock else source.name if source else ""
    said = f"{f'the {role} {called}'.strip()} cannot run: {why}"
    if role == "validator":
        bench.notes.append(f"no input is validated, as {said}")
    elif stock in _COMPARISONS and not bench.package.interactor:
        programs.comparison = _COMPARISONS[stock]
        bench.notes.append(f"`compare: {programs.comparison['compare']}` judges, as {said}")
    elif stock and not source:
        raise bench.files.error(
            f"{said}. Add checkers/{stock}.cpp and testlib.h of https://github.com/MikeMirzayanov/"
            "testlib to its folder files/, the first under the name that problem.xml has for it."
        )
    else:
        raise bench.files.error(f"{said}. No verdict could be given without it.")
    if source:
        bench.set_aside(source)


def _generators(bench: ImportContext, programs: Programs, resources: dict[str, str]) -> None:
    names, paths = Names(resources), {path: name for name, path in resources.items()}
    idle = []
    for source in bench.package.executables:
        keys = (source.name.lower(), os.path.splitext(source.name.lower())[0])
        if obstacle := bench.obstacle(source):
            programs.obstacles |= dict.fromkeys(keys, obstacle)
            bench.set_aside(source)
            idle.append(source.name)
            continue
        path = bench.folder / GENERATORS / (paths.get(source.path) or names.for_file(source.name))
        if source.path not in paths:
            bench.copy(source.path, path)
        for key in keys:
            if programs.generators.setdefault(key, path) != path:
                programs.obstacles[key] = "two programs have that name"
    if idle:
        bench.notes.append(f"generators that judge cannot run are in {UNUSED}/: {some_of(idle)}")


def generator_called(programs: Programs, word: str) -> Path | str:
    """Or else why there is none."""
    key = word.lower().removesuffix(".exe")
    return programs.obstacles.get(key) or programs.generators.get(key, "it is not in the package")
