"""Read an ICPC package into a `Problem`."""

from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.icpc.accounted import unread_keys, unread_programs
from judge.formats.icpc.config import Config
from judge.formats.icpc.data import DataReader
from judge.formats.icpc.jury import read_jury
from judge.formats.icpc.names import (
    could_be_program,
    describe_misnamed,
    is_kept,
    misnamed_below,
    names_of,
    programs_in,
)
from judge.formats.icpc.scoring import pass_fail_groups, scored_groups
from judge.formats.icpc.timing import stated_seconds, time_rule
from judge.formats.settings import LimitSettings
from judge.model.problem import Authoring, Comparison, Problem
from judge.model.program import Limits
from judge.text import counted

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09")
_TYPICAL_LIMITS = Limits(memory_mb=2048)
_PROGRAM_FOLDERS = """submissions input_validators input_format_validators output_validator
    output_validators include static_validator"""


def load_package(folder: Path, defaults: LimitSettings) -> Problem:
    config = Config(folder / "problem.yaml")
    version = config.values.get("problem_format_version") or "legacy"
    if version not in _VERSIONS:
        raise config.unsupported(f"the format version {version}")
    is_legacy, kinds = (
        version.startswith("legacy"),
        {*config.words("type"), *config.words("validation")},
    )
    _refuse_unsupported(folder, config, kinds)
    warnings: list[str] = []
    checker = _output_validator(folder, config, kinds, is_legacy)
    constants = _constants(config)
    validators = programs_in(folder / "input_validators") + programs_in(
        folder / "input_format_validators"
    )
    reader = DataReader(
        config.words("validator_flags"),
        constants,
        names_of([checker, *programs_in(checker)] if checker else []),
        names_of(validators),
        "interactive" in kinds,
        _grading_overrides(config, is_legacy, warnings),
        config.words("unused"),
    )
    root = reader.read(folder / "data") if (folder / "data").is_dir() else None
    homes = (folder / name for name in _PROGRAM_FOLDERS.split())
    if misnamed := reader.misnamed + [path for home in homes for path in misnamed_below(home)]:
        warnings.append(describe_misnamed(misnamed, folder))
    if root and reader.misnamed and all(c.name.startswith("sample/") for c in root.cases()):
        raise UsageError(f"{warnings[-1]}. That leaves no secret case: rename them.")
    if not root or not root.children:
        raise UsageError(f"{folder} has no cases. Add NAME.in with NAME.ans under data/secret/.")
    if strays := reader.stray_answers:
        warnings.append(f"{counted(len(strays), 'answer')} without an input, such as {strays[0]}")
    for name in sorted(reader.unknown_validators):
        warnings.append(f"{folder} has no input validator '{name}', so its arguments are ignored")
    unread = [*unread_keys(config, root, reader.case_settings), *unread_programs(config, checker)]
    warnings = [*(one.complaint for one in unread if not one.decides_verdicts), *warnings]
    limits, seconds = config.section("limits"), stated_seconds(folder, config)
    stated = LimitSettings(seconds, limits.number("memory"), limits.number("output"))
    slow_margin = limits.section("time_multipliers").number("time_limit_to_tle", 1.5)
    groups = tuple(
        scored_groups(root, is_legacy=is_legacy, validator_scores="score" in kinds)
        if "scoring" in kinds
        else pass_fail_groups(root)
    )
    jury = [
        s
        for s in read_jury(folder, groups, is_legacy=is_legacy).samples
        if could_be_program(s.path)
    ]
    return Problem(
        name=folder.name,
        title=_title(config) or folder.name,
        folder=folder,
        format="icpc",
        limits=replace(
            stated.over(defaults.over(_TYPICAL_LIMITS)),
            compile_seconds=limits.number("compilation_time") or _TYPICAL_LIMITS.compile_seconds,
            sums_streams=not is_legacy,
        ),
        comparison=Comparison("checker" if checker else "tokens"),
        groups=groups,
        checker=checker,
        checker_seconds=limits.number("validation_time") or 60.0,
        checker_memory_mb=limits.number("validation_memory") or 2048.0,
        interactive="interactive" in kinds,
        time_rule=None if seconds else time_rule(jury, groups, limits, is_legacy=is_legacy),
        included=_included(folder),
        constants=tuple(constants.items()),
        warnings=tuple(warnings),
        ignored_programs=tuple(one for one in unread if one.decides_verdicts),
        authoring=Authoring(
            validator=next(iter(validators), None),
            other_validators=tuple(validators[1:]),
            constraints=tuple(
                replace(one, cases=tuple(names)) for one, names in reader.told.items()
            ),
            references=tuple(sample.path for sample in jury if sample.is_accepted),
            starts=tuple((sample.path, sample.start) for sample in jury if sample.start),
            slow_margin=None if seconds or is_legacy else slow_margin,
            unused=config.words("unused"),
            states_comparison="default" in kinds,
        ),
    )


def _refuse_unsupported(folder: Path, config: Config, kinds: set[str]) -> None:
    for kind in sorted(
        kinds - {"pass-fail", "scoring", "interactive", "default", "custom", "score"}
    ):
        raise config.unsupported(f"{kind} problems")
    if "min" in (config.section(key).values.get("objective") for key in ("scoring", "grading")):
        raise config.unsupported("scores to be minimised")
    if _holds_files(folder / "static_validator"):
        raise config.unsupported("static validation (static_validator/)")


def _holds_files(folder: Path) -> bool:
    files = (path for path in folder.rglob("*") if path.is_file())
    return any(all(map(is_kept, path.relative_to(folder.parent).parts)) for path in files)


def _included(folder: Path) -> tuple[Path, ...]:
    entries = [path for path in sorted((folder / "include").glob("*")) if is_kept(path.name)]
    for path in (path for path in entries if path.is_file() and could_be_program(path)):
        raise UsageError(
            f"{path} would be ignored. Move it to include/default/, or to a language's folder "
            "such as include/cpp/."
        )
    return tuple(filter(_holds_files, entries))


def _grading_overrides(config: Config, is_legacy: bool, warnings: list[str]) -> Config:
    """Older than `testdata.yaml`, and problemtools still lets them win over it."""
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
    places = (folder / "output_validator", folder / "output_validators")
    homes = list(filter(programs_in, places))
    is_needed = bool(kinds & {"custom", "interactive"})
    if not homes:
        misnamed = [p for place in places for p in misnamed_below(place) if could_be_program(p)]
        if misnamed and (is_needed or not is_legacy):  # the default one would judge in its place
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
    programs = programs_in(home)
    if len(programs) > 1 and home.name == "output_validators":
        raise config.unsupported("several output validators")
    program = programs[0] if len(programs) == 1 and programs[0].is_dir() else home
    if any((program / script).is_file() for script in ("build", "run")):
        raise config.unsupported("a validator with `build` or `run` scripts")
    inside = programs_in(program)
    if [path.suffix for path in inside] == [".py"] and any(misnamed_below(program)):
        return inside[0]  # in a folder with `v copy.py`, `v.py` would not be the only one to start
    return program


def _constants(config: Config) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, value in config.section("constants").values.items():
        variants = value if isinstance(value, dict) else {"value": value}
        constants |= {f"{name}.{variant}": str(text) for variant, text in variants.items()}
        constants[name] = str(variants.get("value"))
    return constants


def _title(config: Config) -> str:
    names = config.section("name").values
    return str(names.get("en") or next(iter(names.values()), "") or config.values.get("name", ""))
