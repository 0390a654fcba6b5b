"""The arguments that a package's settings give its validators."""

from pathlib import Path

from judge.formats.icpc.config import Config

_OLD_KEYS = {
    "input_validator_flags": "input_validator_args",
    "output_validator_flags": "output_validator_args",
}


def read_settings(path: Path) -> Config:
    """With one name for each key, so that either spelling overrides an inherited other one."""
    values = Config(path).values
    renamed = {new: values[old] for old, new in _OLD_KEYS.items() if old in values}
    return Config(path, renamed | values)


def by_validator(config: Config, key: str) -> dict[str, tuple[str, ...]]:
    """The arguments under each validator's name, or under "" those for any validator."""
    if not isinstance(config.values.get(key), dict):
        return {"": config.words(key)}
    section = config.section(key)
    if section.values.keys() <= {"name", "flags"}:  # the legacy form
        return {" ".join(section.words("name")): section.words("flags")}
    return {name: section.words(name) for name in section.values}
