"""Read `manifest.json`, and tell by it whether a problem's generated data is stale.

The manifest records which data files `judge generate` wrote, and hashes of what they were made
from. It is stored, so the hashes and field names must not change.
"""

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Literal

import msgspec

from judge.errors import UsageError
from judge.formats.cases import MANIFEST_FILE, data_folder, file_digest, read_data, read_whole
from judge.formats.own.secrets import files_of
from judge.hashing import digest, key_of
from judge.model.problem import Case, Comparison, Problem

_ANSWER_SOURCES = ("reference", "driver", "prompts", "file names")
"""The keys of `Manifest.sources` on which an answer depends."""
_COMPILED_DRIVER = "driver for "
_COMPILED_DRIVERS = tuple(_COMPILED_DRIVER + language for language in ("c", "cpp", "java"))
"""An answer depends on these keys too. One that is absent adds nothing to the answer's hash."""
_WITH_SETTINGS = "settings "
"""A `made_from` starts so if the case's settings went into it, as no time shows their change."""
_USES = " uses "
"""In `Manifest.sources`, the key for a file that a program uses is `PROGRAM uses FILE`."""


class GeneratedFile(msgspec.Struct, frozen=True):
    """The record of one generated file."""

    made_from: str
    """The hash of everything that went into the file."""
    content: str
    """The hash of the file as it was written."""


class Manifest(msgspec.Struct, frozen=True):
    version: Literal[1] = 1
    sources: dict[str, str] = msgspec.field(default_factory=dict)
    """The hashes of the programs and the plan that made the data."""
    files: dict[str, GeneratedFile] = msgspec.field(default_factory=dict)
    """The generated files, by their paths from the data folder."""

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="sorted"), indent=1) + b"\n"


def makers_of(problem: Problem) -> dict[str, Path]:
    """Return the programs that make the data, by their keys in `Manifest.sources`."""
    programs = {
        "generator": problem.authoring.generator,
        **{
            generator_key(problem.folder, path): path for path in problem.authoring.named_generators
        },
        "validator": problem.authoring.validator,
        "reference": problem.authoring.references[0] if problem.authoring.references else None,
        "driver": problem.driver,
        **{
            f"{_COMPILED_DRIVER}{driver.language}": problem.folder / driver.name
            for driver in problem.compiled_drivers
        },
        "interactor": problem.checker if problem.later_checker else None,
    }
    if problem.interactive and not problem.later_checker:  # its answers are empty
        del programs["reference"]
    return {key: path for key, path in programs.items() if path}


def generator_key(folder: Path, named: Path | None) -> str:
    return f"generator {named.relative_to(folder).as_posix()}" if named else "generator"


def source_digests(problem: Problem) -> dict[str, str]:
    """Return `Manifest.sources` as it would be now, without the files that programs use."""
    digests, stated = {}, dict(problem.program_settings)
    for key, path in makers_of(problem).items():
        digests[key] = _program_digest(path, problem.folder)
        if path in stated:
            digests[key] = key_of(program=digests[key], settings=stated[path])
    if problem.ignores_prompts:
        digests["prompts"] = "ignore"
    if any(names := (problem.input_file, problem.output_file, *problem.authoring.output_files)):
        digests["file names"] = key_of(names=names)
    return digests | {"plan": digest([msgspec.json.encode(problem.authoring.plan)])}


def shared_digests(problem: Problem, key: str, shared: Iterable[Path]) -> dict[str, str]:
    """Return the entries of `Manifest.sources` for the files that the program `key` uses."""
    names = {Path(os.path.relpath(path, problem.folder)).as_posix(): path for path in shared}
    return {f"{key}{_USES}{name}": file_digest(path) for name, path in names.items()}


def whole_digest(sources: Mapping[str, str], key: str) -> str | None:
    """Return one hash for the program `key` together with the files that it uses."""
    shared = {name: value for name, value in sources.items() if name.startswith(key + _USES)}
    return key_of(program=sources[key], shared=shared) if shared else sources.get(key)


def answer_origin(sources: Mapping[str, str], case: Case, comparison: Comparison) -> str:
    """Return the `made_from` of the case's answer and of its expected files."""
    keys = (*_ANSWER_SOURCES, "interactor", *_COMPILED_DRIVERS)
    digests = (whole_digest(sources, key) or "" for key in keys)
    origin = digest(chain(map(str.encode, digests), read_data(case.input)))
    if not _depends_on_settings(case, comparison):
        return origin
    files = [(file.name, file_digest(file.content, raw=file.is_binary)) for file in case.files]
    is_pattern = (case.comparison or comparison).mode == "regex"
    key = key_of(origin=origin, arguments=case.arguments, files=files, is_pattern=is_pattern)
    return _WITH_SETTINGS + key


def _depends_on_settings(case: Case, comparison: Comparison) -> bool:
    """True if more than the input and the programs decides what the case's answer file holds."""
    return bool(case.arguments or case.files) or (case.comparison or comparison).mode == "regex"


def _program_digest(path: Path, folder: Path) -> str:
    if not path.is_dir():
        return file_digest(path)
    files = files_of(path, folder)
    return key_of(files={file.relative_to(path).as_posix(): file_digest(file) for file in files})


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST_FILE
    if not path.is_file():
        return None
    try:
        return msgspec.json.decode(read_whole(path), type=Manifest)
    except msgspec.MsgspecError as error:
        raise UsageError(
            f"{path} is damaged or from a later judge ({error}). Restore it, or delete it."
        ) from None


def staleness(problem: Problem, *, for_export: bool = False) -> tuple[str, ...]:
    """Return one warning if something that made the data has changed since, or else nothing.

    Usually an input is hashed only if it is newer than its answer. With `for_export`, every input
    is hashed. A changed validator then gives no warning, because it affects no file.
    """
    has_makers = bool(problem.authoring.generators or problem.authoring.references)
    if not (has_makers or for_export):
        return ()
    try:
        manifest = read_manifest(data_folder(problem.folder))
    except UsageError as error:
        return (str(error),)
    if not manifest:
        return ()
    if message := _outdated_answer(problem, manifest, trusts_times=not for_export):
        return (message,)
    if not has_makers:
        return ()
    changed = _changed_sources(problem, manifest, for_export=for_export)
    if not changed:
        return ()
    return (
        f"the data of {problem.name} is stale: its {', '.join(changed)} changed "
        f"after it was made. Run: judge generate {problem.name}",
    )


def _changed_sources(problem: Problem, manifest: Manifest, *, for_export: bool) -> list[str]:
    """Return the names of the programs, files and settings that differ from the manifest."""
    now = source_digests(problem)
    if for_export:
        now.pop("validator", None)
    changed = [role for role in now if now[role] != manifest.sources.get(role)]
    removed = manifest.sources.keys() - now.keys()
    optional = ("driver", *_COMPILED_DRIVERS, "prompts", "file names")
    changed += [role for role in optional if role in removed]
    # Checking the recorded files is enough: a program cannot use a new file unless it, or one of
    # those files, has changed.
    for key, then in manifest.sources.items():
        role, _, name = key.partition(_USES)
        path = Path(os.path.normpath(problem.folder / name))
        if name and role in now and not (path.is_file() and file_digest(path) == then):
            changed.append(name)
    return list(dict.fromkeys(changed))


def require_current_answers(problem: Problem) -> None:
    """Raise UsageError if an input changed after its answer was generated.

    Such an answer would fail a right program.
    """
    try:
        manifest = read_manifest(data_folder(problem.folder))
    except UsageError:  # the problem has a warning for that
        return
    if manifest and (message := _outdated_answer(problem, manifest, trusts_times=True)):
        raise UsageError(message)


def _outdated_answer(problem: Problem, manifest: Manifest, trusts_times: bool) -> str | None:
    """Return a message about the first generated answer whose input has changed, if any.

    If `trusts_times`, only an input that is newer than its answer is hashed.
    """
    if problem.interactive and not problem.later_checker:
        return None
    start = len(str(data_folder(problem.folder))) + 1
    for case in problem.cases:
        entry = manifest.files.get(str(case.answer)[start:].replace(os.sep, "/"))
        if not entry:
            continue
        had_settings = entry.made_from.startswith(_WITH_SETTINGS)
        has_settings = had_settings or _depends_on_settings(case, problem.comparison)
        if trusts_times and not has_settings and not _is_newer(case.input, case.answer):
            continue
        origin = answer_origin(manifest.sources, case, problem.comparison)
        if entry.made_from != origin and entry.content == file_digest(case.answer):
            changed = f"the case {case.name}" if has_settings else case.input
            return (
                f"the data of {problem.name} is stale: {changed} changed after its answer was "
                f"made. Run: judge generate {problem.name}"
            )
    return None


def _is_newer(one: Path, other: Path) -> bool:
    return os.stat(one).st_mtime_ns > os.stat(other).st_mtime_ns
