"""The files and keys that the package format defines, and those of a package that go unread."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.formats.globs import is_covered
from judge.formats.icpc.config import Config
from judge.formats.icpc.data import SETTINGS_FILES, Node, is_for_validators
from judge.formats.icpc.names import is_kept, programs_in
from judge.line_ends import clean
from judge.model.problem import IgnoredProgram, Problem

_DOMJUDGE_FILE = "domjudge-problem.ini"
_ENTRIES = """problem.yaml domjudge-problem.ini problem_statement statement solution problem_slide
    attachments submissions include generators graders input_validators input_format_validators
    answer_validators output_validator output_validators static_validator input_visualizer
    output_visualizer visualizer visualizers"""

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
    """A name that the format forbids, and an answer without an input, have their own warnings."""
    folder = problem.folder
    paths = [folder / name for name in _ENTRIES.split()]
    paths += (path for path in (folder / "data").iterdir() if is_for_validators(path.name))
    for root, folders, files in os.walk(folder / "data"):
        present = set(files)
        names = [name for name in (*folders, *files) if not is_kept(name)]
        names += [name for name in SETTINGS_FILES if name in present][:1]
        for name in files:
            stem, ending = os.path.splitext(name)
            is_of_case = ending == ".yaml" and f"{stem}.in" in present
            if is_of_case or (ending == ".ans" and f"{stem}.in" not in present):
                names.append(name)
        paths += (Path(root, name) for name in names)
    return paths


def unread_keys(config: Config, root: Node, of_cases: Iterable[Config]) -> Iterator[IgnoredProgram]:
    """An unknown key stops a command if it is a misspelt or misplaced key that decides verdicts."""
    yield from _unread_keys(config, _TOP_KEYS, _LIMIT_KEYS[0])
    yield from _unread_keys(config.section("limits"), _LIMIT_KEYS)
    seen = set()
    for one in (*(node.own for node in root.nodes()), *of_cases):
        if (keys := frozenset(one.values)) not in seen:
            seen.add(keys)
            yield from _unread_keys(one, _DATA_KEYS, "time_limit memory validator_flags")


def _unread_keys(
    config: Config, known: tuple[str, str], misplaced: str = ""
) -> Iterator[IgnoredProgram]:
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
            said = f"{config.path}: unknown key '{key}' could change a verdict. {advice} Correct it"
            yield IgnoredProgram("key", said, decides_verdicts=True)


def unread_programs(config: Config, checker: Path | None) -> Iterator[IgnoredProgram]:
    """Output validators that the package holds or names, and that would not judge."""
    folder, unused = config.path.parent, config.words("unused")
    is_stated = "default" in config.words("validation")
    for home in (folder / "output_validator", folder / "output_validators"):
        is_used = checker and checker.is_relative_to(home)
        if not programs_in(home) or is_used or is_covered(home.name, unused):
            continue
        said = f"{home} is not used, because {config.path.name} lacks `validation: custom`"
        if checker:
            said = f"{home} is not used, because there is another output validator"
        elif not is_stated:
            said += ". State that, or `validation: default` to judge without it"
        yield IgnoredProgram("checker", said, decides_verdicts=not (checker or is_stated))
    if checker or is_covered(_DOMJUDGE_FILE, unused):
        return
    for key, value in _domjudge_settings(folder / _DOMJUDGE_FILE):
        if key in ("special_compare", "special_run", "special_compare_args") and value:
            said = (
                f"{folder / _DOMJUDGE_FILE}: {key} asks for '{value}' of a DOMjudge server, which "
                "could change a verdict. Put that validator in output_validator/, or state its "
                "tolerance as `validator_flags` in problem.yaml and remove the line"
            )
            yield IgnoredProgram("checker", said, decides_verdicts=True)


def _domjudge_settings(path: Path) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(FileNotFoundError):
        for line in clean(path.read_bytes()).decode(errors="replace").splitlines():
            key, _, value = line.partition("=")
            yield key.strip(), value.strip(" \t'\"")
