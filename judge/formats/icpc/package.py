"""Read an ICPC package into a `Problem`: its settings, validators, data and submissions."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.icpc.config import Config
from judge.formats.icpc.data import DataFolder, DataReader
from judge.formats.icpc.limits import read_limits, stated_seconds, time_rule
from judge.formats.icpc.names import (
    could_be_program,
    describe_misnamed,
    is_kept,
    misnamed_below,
    names_of,
    programs_in,
)
from judge.formats.icpc.scoring import pass_fail_groups, scored_groups
from judge.formats.icpc.unread import unread_keys, unread_programs
from judge.formats.samples import Samples, SampleSubmission, read_samples
from judge.formats.settings import LimitSettings
from judge.model.problem import Authoring, Comparison, Group, Problem
from judge.model.result import Verdict
from judge.text import counted

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09")
_SUPPORTED_KINDS = frozenset({"pass-fail", "scoring", "interactive", "default", "custom", "score"})
"""The words that judge knows under `type` and `validation`. This file calls them kinds."""
# The package format knows no MLE or OLE, so its folders for other verdicts allow them.
_VERDICT_FOLDERS = (
    ("wrong_answer", (Verdict.WA, Verdict.OLE)),
    ("run_time_error", (Verdict.RE, Verdict.MLE, Verdict.OLE)),
    ("brute_force", (Verdict.TLE, Verdict.RE, Verdict.MLE)),
)
_PROGRAM_FOLDERS = """submissions input_validators input_format_validators output_validator
    output_validators include static_validator"""


def load_package(folder: Path, defaults: LimitSettings) -> Problem:
    """Return the package's problem. `defaults` are the course's limits."""
    config = Config(folder / "problem.yaml")
    is_legacy = _version(config).startswith("legacy")
    kinds = {*config.words("type"), *config.words("validation")}
    _refuse_unsupported(folder, config, kinds)
    warnings: list[str] = []
    checker = _output_validator(folder, config, kinds, is_legacy)
    constants = _constants(config)
    validators = programs_in(folder / "input_validators")
    validators += programs_in(folder / "input_format_validators")
    reader = DataReader(
        flags=config.words("validator_flags"),
        constants=constants,
        output_validator_names=names_of([checker, *programs_in(checker)] if checker else []),
        input_validator_names=names_of(validators),
        is_interactive="interactive" in kinds,
        overrides=_grading_overrides(config, is_legacy, warnings),
        unused=config.words("unused"),
    )
    root = _read_data(folder, reader, warnings)
    unread = [*unread_keys(config, root, reader.case_settings), *unread_programs(config, checker)]
    limits = config.section("limits")
    seconds = stated_seconds(folder, config)
    slow_margin = limits.section("time_multipliers").number("time_limit_to_tle", 1.5)
    groups = _groups(root, kinds, is_legacy)
    submissions = _runnable(read_submissions(folder, groups, is_legacy=is_legacy))
    return Problem(
        name=folder.name,
        title=_title(config) or folder.name,
        folder=folder,
        format="icpc",
        limits=read_limits(limits, seconds, defaults, is_legacy=is_legacy),
        comparison=Comparison("checker" if checker else "tokens"),
        groups=groups,
        checker=checker,
        checker_seconds=limits.number("validation_time") or 60.0,
        checker_memory_mb=limits.number("validation_memory") or 2048.0,
        interactive="interactive" in kinds,
        time_rule=None if seconds else time_rule(submissions, groups, limits, is_legacy=is_legacy),
        included=_included(folder),
        constants=tuple(constants.items()),
        warnings=(*(one.complaint for one in unread if not one.decides_verdicts), *warnings),
        ignored_programs=tuple(one for one in unread if one.decides_verdicts),
        authoring=replace(
            _authoring(validators, submissions, reader),
            slow_margin=None if seconds or is_legacy else slow_margin,
            states_comparison="default" in kinds,
        ),
    )


def read_submissions(folder: Path, groups: Sequence[Group], *, is_legacy: bool) -> Samples:
    """Read the package's example submissions, with the verdicts that they must get."""
    home = folder / "submissions"
    return read_samples(home, groups, is_kept, _VERDICT_FOLDERS, folders_are_rules=not is_legacy)


def _runnable(found: Samples) -> list[SampleSubmission]:
    return [sample for sample in found.samples if could_be_program(sample.path)]


def _version(config: Config) -> str:
    version = config.values.get("problem_format_version") or "legacy"
    if version not in _VERSIONS:
        raise config.unsupported(f"the format version {version}")
    return str(version)


def _read_data(folder: Path, reader: DataReader, warnings: list[str]) -> DataFolder:
    """Read `data/`, and add to `warnings` the files and arguments that are passed over."""
    root = reader.read(folder / "data") if (folder / "data").is_dir() else None
    misnamed = list(reader.misnamed)
    for name in _PROGRAM_FOLDERS.split():
        misnamed += misnamed_below(folder / name)
    if misnamed:
        message = describe_misnamed(misnamed, folder)
        if root and reader.misnamed and not root.secret_cases():
            raise UsageError(f"{message}. That leaves no secret case: rename them.")
        warnings.append(message)
    if not root or not root.children:
        raise UsageError(f"{folder} has no cases. Add NAME.in with NAME.ans under data/secret/.")
    if strays := reader.stray_answers:
        warnings.append(f"{counted(len(strays), 'answer')} without an input, such as {strays[0]}")
    for name in sorted(reader.unknown_validators):
        warnings.append(f"{folder} has no input validator '{name}', so its arguments are ignored")
    return root


def _groups(root: DataFolder, kinds: set[str], is_legacy: bool) -> tuple[Group, ...]:
    if "scoring" in kinds:
        return tuple(scored_groups(root, is_legacy=is_legacy, validator_scores="score" in kinds))
    return tuple(pass_fail_groups(root))


def _authoring(
    validators: Sequence[Path], submissions: Sequence[SampleSubmission], reader: DataReader
) -> Authoring:
    return Authoring(
        validator=validators[0] if validators else None,
        other_validators=tuple(validators[1:]),
        constraints=tuple(
            replace(constraints, cases=tuple(names))
            for constraints, names in reader.cases_by_constraints.items()
        ),
        references=tuple(sample.path for sample in submissions if sample.is_accepted),
        starts=tuple((sample.path, sample.start) for sample in submissions if sample.start),
        unused=reader.unused,
    )


def _refuse_unsupported(folder: Path, config: Config, kinds: set[str]) -> None:
    if unknown := kinds - _SUPPORTED_KINDS:
        raise config.unsupported(f"{min(unknown)} problems")
    if "min" in (config.section(key).values.get("objective") for key in ("scoring", "grading")):
        raise config.unsupported("scores to be minimised")
    if _holds_files(folder / "static_validator"):
        raise config.unsupported("static validation (static_validator/)")


def _holds_files(folder: Path) -> bool:
    files = (path for path in folder.rglob("*") if path.is_file())
    return any(all(map(is_kept, path.relative_to(folder.parent).parts)) for path in files)


def _included(folder: Path) -> tuple[Path, ...]:
    """Return the folders of `include/`, whose files are added to each submission."""
    entries = [path for path in sorted((folder / "include").glob("*")) if is_kept(path.name)]
    for path in entries:
        if path.is_file() and could_be_program(path):
            raise UsageError(
                f"{path} would be ignored. Move it to include/default/, or to a language's folder "
                "such as include/cpp/."
            )
    return tuple(filter(_holds_files, entries))


def _grading_overrides(config: Config, is_legacy: bool, warnings: list[str]) -> Config:
    """Return the scoring settings in `problem.yaml` that win over each `testdata.yaml`.

    These keys are older than that file, and Kattis' problemtools still lets them win.
    """
    overrides = {}
    for section in ("scoring", "grading"):
        for key, value in config.section(section).values.items():
            if is_legacy and key in ("accept_score", "reject_score", "range"):
                overrides[key] = value
            elif is_legacy and key == "on_reject":
                if value not in ("first_error", "grade", "worst_error"):
                    raise config.unsupported(f"{section}.on_reject: {value}")
                if value != "worst_error":
                    overrides[key] = "continue" if value == "grade" else "break"
            elif key not in ("objective", "show_test_data_groups"):
                warnings.append(f"{config.path}: unknown key '{section}.{key}' is ignored")
    return Config(config.path, overrides)


def _output_validator(
    folder: Path, config: Config, kinds: set[str], is_legacy: bool
) -> Path | None:
    """Return the package's output validator, or None if the default one judges."""
    places = (folder / "output_validator", folder / "output_validators")
    homes = list(filter(programs_in, places))
    is_needed = bool(kinds & {"custom", "interactive"})
    if not homes:
        misnamed = [p for place in places for p in misnamed_below(place) if could_be_program(p)]
        # Do not let the default validator silently replace one whose name is not allowed.
        if misnamed and (is_needed or not is_legacy):
            raise UsageError(f"{describe_misnamed(misnamed, folder)}. Rename the output validator.")
        if is_needed:
            raise UsageError(
                f"{config.path} asks for a custom output validator, but there is none. "
                "Put it in output_validators/ (legacy) or output_validator/."
            )
        return None
    home = homes[0]
    if is_legacy and not is_needed and (home.name == "output_validators" or "default" in kinds):
        return None
    return _validator_in(home, config)


def _validator_in(home: Path, config: Config) -> Path:
    """Return the one program in an output validator's folder. It may be that folder itself."""
    programs = programs_in(home)
    if len(programs) > 1 and home.name == "output_validators":
        raise config.unsupported("several output validators")
    program = programs[0] if len(programs) == 1 and programs[0].is_dir() else home
    if any((program / script).is_file() for script in ("build", "run")):
        raise config.unsupported("a validator with `build` or `run` scripts")
    inside = programs_in(program)
    if [path.suffix for path in inside] == [".py"] and any(misnamed_below(program)):
        # Return the file, because with `v copy.py` beside `v.py` the folder would have no clear
        # main file.
        return inside[0]
    return program


def _constants(config: Config) -> dict[str, str]:
    """Return the texts for `{{name}}` and `{{name.variant}}`, by what stands in the braces."""
    constants: dict[str, str] = {}
    for name, value in config.section("constants").values.items():
        variants = value if isinstance(value, dict) else {"value": value}
        constants |= {f"{name}.{variant}": str(text) for variant, text in variants.items()}
        constants[name] = str(variants.get("value"))
    return constants


def _title(config: Config) -> str:
    names = config.section("name").values
    return str(names.get("en") or next(iter(names.values()), "") or config.values.get("name", ""))
