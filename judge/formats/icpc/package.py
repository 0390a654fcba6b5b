"""Read an ICPC package into a `Problem`."""

import re
from pathlib import Path

from judge.errors import UsageError
from judge.formats.icpc.config import Config
from judge.formats.icpc.data import DataReader
from judge.formats.icpc.scoring import pass_fail_groups, scored_groups
from judge.formats.settings import LimitSettings
from judge.model import Comparison, Limits, Problem
from judge.text import clean, counted

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09")
_KNOWN_KEYS = """format problem_format_version type name uuid version credits author source
    source_url license rights_owner embargo_until limits keywords languages allow_file_writing
    constants validation validator_flags scoring grading"""
_TYPICAL_LIMITS = Limits(memory_mb=2048)
_NOT_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".o", ".pyc", ".yaml", ".pdf")


def load_package(folder: Path, defaults: LimitSettings) -> Problem:
    config = Config(folder / "problem.yaml")
    version = config.values.get("problem_format_version", "legacy")
    if version not in _VERSIONS:
        raise config.unsupported(f"the format version {version}")
    is_legacy, kinds = (
        version.startswith("legacy"),
        {*config.words("type"), *config.words("validation")},
    )
    _refuse_unsupported(folder, config, kinds)
    unknown = sorted(config.values.keys() - set(_KNOWN_KEYS.split()))
    warnings = [f"{config.path}: unknown key '{key}' is ignored" for key in unknown]
    checker = _output_validator(folder, config, kinds, is_legacy, warnings)
    constants = _constants(config)
    reader = DataReader(
        config.words("validator_flags"), constants, bool(checker), "interactive" in kinds, []
    )
    root = reader.read(folder / "data") if (folder / "data").is_dir() else None
    if not root or not root.children:
        raise UsageError(f"{folder} has no cases. Add NAME.in with NAME.ans under data/secret/.")
    if strays := reader.stray_answers:
        warnings.append(f"{counted(len(strays), 'answer')} without an input, such as {strays[0]}")
    is_scored = "scoring" in kinds
    limits, seconds = config.section("limits"), _stated_seconds(folder, config)
    stated = LimitSettings(seconds, limits.number("memory"), limits.number("output"))
    multiplier = limits.section("time_multipliers").number(
        "ac_to_time_limit", 5 if is_legacy else 2
    )
    rule = limits.number("time_multiplier", multiplier), limits.number("time_resolution") or 1.0
    validators = _programs(folder / "input_validators") + _programs(
        folder / "input_format_validators"
    )
    is_runnable = len(validators) == 1 and validators[0].suffix not in (".ctd", ".viva")
    return Problem(
        name=folder.name,
        title=_title(config) or folder.name,
        folder=folder,
        format="icpc",
        limits=stated.over(defaults.over(_TYPICAL_LIMITS)),
        comparison=Comparison("checker" if checker else "tokens"),
        groups=tuple(
            scored_groups(root, is_legacy=is_legacy, validator_scores="score" in kinds)
            if is_scored
            else pass_fail_groups(root)
        ),
        checker=checker,
        checker_scores=is_scored and ("score" in kinds or not is_legacy),
        checker_seconds=limits.number("validation_time") or 60.0,
        interactive="interactive" in kinds,
        validator=validators[0] if is_runnable else None,
        references=tuple(_programs(folder / "submissions/accepted")),
        time_rule=None if seconds else rule,
        constants=tuple(constants.items()),
        warnings=tuple(warnings),
    )


def _refuse_unsupported(folder: Path, config: Config, kinds: set[str]) -> None:
    for kind in sorted(
        kinds - {"pass-fail", "scoring", "interactive", "default", "custom", "score"}
    ):
        raise config.unsupported(f"{kind} problems")
    if "min" in (config.section(key).values.get("objective") for key in ("scoring", "grading")):
        raise config.unsupported("scores to be minimised")
    for name, feature in (("include", "included files"), ("static_validator", "static validation")):
        if any(
            path.is_file() and not path.name.startswith(".") for path in (folder / name).rglob("*")
        ):
            raise config.unsupported(f"{feature} ({name}/)")


def _output_validator(
    folder: Path, config: Config, kinds: set[str], is_legacy: bool, warnings: list[str]
) -> Path | None:
    homes = [
        home
        for home in (folder / "output_validator", folder / "output_validators")
        if _programs(home)
    ]
    is_needed = bool(kinds & {"custom", "interactive"})
    if not homes:
        if is_needed:
            raise UsageError(
                f"{config.path} asks for a custom output validator, but there is none. "
                "Put it in output_validators/ (legacy) or output_validator/."
            )
        return None
    home = homes[0]
    if is_legacy and not is_needed and (home.name == "output_validators" or "default" in kinds):
        warnings.append(
            f"{home} is not used, because {config.path.name} lacks `validation: custom`"
        )
        return None
    programs = _programs(home)
    if len(programs) > 1 and home.name == "output_validators":
        raise config.unsupported("several output validators")
    program = programs[0] if len(programs) == 1 and programs[0].is_dir() else home
    if any((program / script).is_file() for script in ("build", "run")):
        raise config.unsupported("a validator with `build` or `run` scripts")
    return program


def _programs(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.glob("*"))
        if not path.name.lower().startswith((".", "__pycache__", "readme", "makefile", "licen"))
        and path.suffix not in _NOT_PROGRAMS
    ]


def _stated_seconds(folder: Path, config: Config) -> float | None:
    if seconds := config.section("limits").number("time_limit"):
        return float(seconds)
    for name, pattern in (
        (".timelimit", r"\s*(\S+)"),
        ("domjudge-problem.ini", r"""(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]+)"""),
    ):
        text = (
            clean((folder / name).read_bytes()).decode(errors="replace")
            if (folder / name).is_file()
            else ""
        )
        if found := re.search(pattern, text):
            return float(
                Config(folder / name, {"the time limit": found[1]}).number("the time limit")
            )
    return None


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
