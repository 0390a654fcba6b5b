"""Find the keys and output validators of an ICPC package that judge would not use.

This file also lists the files that the format defines, so that they are not reported as unused.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.formats.globs import is_covered
from judge.formats.icpc.config import Config
from judge.formats.icpc.data import SETTINGS_FILES, DataFolder, is_for_validators
from judge.formats.icpc.names import is_kept, programs_in
from judge.line_ends import clean
from judge.model.problem import IgnoredProgram, Problem

_DOMJUDGE_FILE = "domjudge-problem.ini"
_DEFINED_FILES = """problem.yaml domjudge-problem.ini problem_statement statement solution
    problem_slide attachments submissions include generators graders input_validators
    input_format_validators answer_validators output_validator output_validators static_validator
    input_visualizer output_visualizer visualizer visualizers"""

# For each place, the keys that decide verdicts, and then the others that the format defines.
_TOP_KEYS = (
    "problem_format_version type limits validation validator_flags scoring grading constants",
    """format name uuid version credits author source source_url license rights_owner
    embargo_until keywords allow_file_writing unused""",
)
_LIMIT_KEYS = (
    """time_limit time_multiplier time_multipliers time_resolution memory output compilation_time
    validation_time validation_memory""",
    "time_safety_margin validation_passes",
)
_DATA_KEYS = (
    """args output_validator_args output_validator_flags on_reject grading grader_flags
    accept_score reject_score range max_score score_aggregation require_pass""",
    """input_validator_args input_validator_flags static_validator_args static_validation_score
    input_visualizer_args output_visualizer_args hint description""",
)
_UNREAD_KEYS = ("languages", "full_feedback", "code", "compilation_memory", "validation_output")


def accounted_files(problem: Problem) -> list[Path]:
    """Return the package's files and folders that the inventory need not examine.

    Forbidden names and answers without an input are among them, as they get their own warnings.
    """
    folder = problem.folder
    paths = [folder / name for name in _DEFINED_FILES.split()]
    paths += (path for path in (folder / "data").iterdir() if is_for_validators(path.name))
    for root, folders, files in os.walk(folder / "data"):
        names = [name for name in (*folders, *files) if not is_kept(name)]
        paths += (Path(root, name) for name in names + _settings_and_lone_answers(files))
    return paths


def _settings_and_lone_answers(files: list[str]) -> list[str]:
    """Return the settings files of a data folder and its cases, and answers without an input."""
    present = set(files)
    names = [name for name in SETTINGS_FILES if name in present][:1]  # only the first is read
    for name in files:
        stem, ending = os.path.splitext(name)
        has_input = f"{stem}.in" in present
        if (ending == ".yaml" and has_input) or (ending == ".ans" and not has_input):
            names.append(name)
    return names


def unread_keys(
    config: Config, root: DataFolder, of_cases: Iterable[Config]
) -> Iterator[IgnoredProgram]:
    """Yield a report for each key of the package's settings that judge does not read.

    Such a key stops a command only if it looks like a misspelt or misplaced key that decides
    verdicts.
    """
    yield from _unread_keys(config, _TOP_KEYS, _LIMIT_KEYS[0])
    yield from _unread_keys(config.section("limits"), _LIMIT_KEYS)
    seen = set()
    for one in (*(folder.own for folder in root.walk()), *of_cases):
        if (keys := frozenset(one.values)) not in seen:
            seen.add(keys)
            yield from _unread_keys(one, _DATA_KEYS, "time_limit memory validator_flags")


def _unread_keys(
    config: Config, known: tuple[str, str], misplaced: str = ""
) -> Iterator[IgnoredProgram]:
    """Check one file or section. `misplaced` keys affect verdicts, but belong elsewhere."""
    deciding, others = (keys.split() for keys in known)
    for key in sorted(config.values.keys() - {*deciding, *others}):
        from difflib import get_close_matches

        near = get_close_matches(key, [*deciding, *others, *misplaced.split()], n=1, cutoff=0.85)
        if key in _UNREAD_KEYS:
            yield IgnoredProgram("key", f"{config.path}: the key '{key}' is not read")
        elif not near or near[0] in others:
            yield IgnoredProgram("key", f"{config.path}: unknown key '{key}' is ignored")
        else:
            advice = f"Did you mean '{near[0]}'?"
            if near[0] not in deciding:
                place = "" if near[0] == "validator_flags" else "under `limits` "
                advice = f"'{near[0]}' belongs {place}in problem.yaml."
            message = (
                f"{config.path}: unknown key '{key}' could change a verdict. {advice} Correct it"
            )
            yield IgnoredProgram("key", message, decides_verdicts=True)


def unread_programs(config: Config, checker: Path | None) -> Iterator[IgnoredProgram]:
    """Yield a report for each output validator that the package has or names, but does not use."""
    folder, unused = config.path.parent, config.words("unused")
    is_stated = "default" in config.words("validation")
    for home in (folder / "output_validator", folder / "output_validators"):
        is_used = checker and checker.is_relative_to(home)
        if not programs_in(home) or is_used or is_covered(home.name, unused):
            continue
        message = f"{home} is not used, because {config.path.name} lacks `validation: custom`"
        if checker:
            message = f"{home} is not used, because there is another output validator"
        elif not is_stated:
            message += ". State that, or `validation: default` to judge without it"
        yield IgnoredProgram("checker", message, decides_verdicts=not (checker or is_stated))
    if not checker and not is_covered(_DOMJUDGE_FILE, unused):
        yield from _server_validators(folder)


def _server_validators(folder: Path) -> Iterator[IgnoredProgram]:
    """Yield a report for each setting that asks for a validator installed on a DOMjudge server."""
    for key, value in _domjudge_settings(folder / _DOMJUDGE_FILE):
        if key in ("special_compare", "special_run", "special_compare_args") and value:
            message = (
                f"{folder / _DOMJUDGE_FILE}: {key} asks for '{value}' of a DOMjudge server, which "
                "could change a verdict. Put that validator in output_validator/, or state its "
                "tolerance as `validator_flags` in problem.yaml and remove the line"
            )
            yield IgnoredProgram("checker", message, decides_verdicts=True)


def _domjudge_settings(path: Path) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(FileNotFoundError):
        for line in clean(path.read_bytes()).decode(errors="replace").splitlines():
            key, _, value = line.partition("=")
            yield key.strip(), value.strip(" \t'\"")
