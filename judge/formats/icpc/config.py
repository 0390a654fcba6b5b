"""Read the YAML files of an ICPC package.

They are read leniently, because real packages have keys that no version of the format defines.
"""

import contextlib
import math
from pathlib import Path
from typing import Any

import yaml

from judge.errors import UsageError
from judge.formats.yaml_file import YamlFile, is_empty

_NEW_KEY_NAMES = {
    "input_validator_flags": "input_validator_args",
    "output_validator_flags": "output_validator_args",
}


class Config:
    """The keys of one YAML file, or of one section of it. Values are texts, lists and dicts."""

    def __init__(self, path: Path, values: dict[str, Any] | None = None) -> None:
        self.path = path
        if values is None:
            values = {key: _plain(node) for key, node in YamlFile(path).keys().items()}
        # An empty text is kept, because a group uses it to switch off a setting that it would
        # inherit.
        self.values = {key: value for key, value in values.items() if value is not None}

    def section(self, key: str) -> "Config":
        value = self.values.get(key)
        return Config(self.path, value if isinstance(value, dict) else {})

    def under(self, parent: "Config") -> "Config":
        """Return these settings, together with those of `parent` that they do not override."""
        return Config(self.path, parent.values | self.values)

    def words(self, key: str) -> tuple[str, ...]:
        """Return the value as words: a list as it is, or a text split at spaces."""
        value = self.values.get(key, "")
        if isinstance(value, dict):
            raise UsageError(f"{self.path}: {key} must be a text or a list, not a mapping.")
        return tuple(map(str, value)) if isinstance(value, list) else tuple(value.split())

    def number(self, key: str, default: float | None = None) -> Any:
        if self.values.get(key, "") == "":
            return default
        with contextlib.suppress(ValueError, TypeError):
            if 0 <= float(self.values[key]) < math.inf:
                return float(self.values[key])
        raise UsageError(
            f"{self.path}: {key} must be a number, 0 or more, not '{self.values[key]}'."
        )

    def unsupported(self, feature: str) -> UsageError:
        """Return the error for a feature of the format that judge does not support."""
        return UsageError(
            f"{self.path}: judge does not support {feature}, so it cannot judge this package."
        )


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    """Convert a YAML node to texts, lists and dicts. A null becomes None, except in a list."""
    if isinstance(node, yaml.ScalarNode):
        return None if is_empty(node) else node.value
    # No key that is read lies deeper, and a YAML alias could refer to itself.
    if depth > 4:
        return ""
    if isinstance(node, yaml.SequenceNode):
        return [
            item.value if isinstance(item, yaml.ScalarNode) else _plain(item, depth + 1)
            for item in node.value
        ]
    return {str(key.value): _plain(value, depth + 1) for key, value in node.value}


def read_settings(path: Path) -> Config:
    """Read the settings of a folder or case in `data/`, with old keys under their new names.

    So a folder's own key overrides an inherited one, even if only one of them has the old name.
    """
    values = Config(path).values
    renamed = {new: values[old] for old, new in _NEW_KEY_NAMES.items() if old in values}
    return Config(path, renamed | values)


def by_validator(config: Config, key: str) -> dict[str, tuple[str, ...]]:
    """Return the arguments by validator's name. Those for every validator are under ""."""
    if not isinstance(config.values.get(key), dict):
        return {"": config.words(key)}
    section = config.section(key)
    if section.values.keys() <= {"name", "flags"}:  # the legacy form
        return {" ".join(section.words("name")): section.words("flags")}
    return {name: section.words(name) for name in section.values}
