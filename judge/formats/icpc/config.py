"""A package's YAML files, read leniently: real ones have keys that no version defines."""

import contextlib
import math
from pathlib import Path
from typing import Any

import yaml

from judge.errors import UsageError
from judge.formats.yaml_file import YamlFile


class Config:
    def __init__(self, path: Path, values: dict[str, Any] | None = None) -> None:
        self.path = path
        if values is None:
            values = {key: _plain(node) for key, node in YamlFile(path).keys().items()}
        self.values = {
            key: value for key, value in values.items() if value not in ("", "~", "null")
        }

    def section(self, key: str) -> "Config":
        value = self.values.get(key)
        return Config(self.path, value if isinstance(value, dict) else {})

    def under(self, parent: "Config") -> "Config":
        return Config(self.path, parent.values | self.values)

    def words(self, *keys: str) -> tuple[str, ...]:
        """The first of `keys` that is there: a list as it is, or a text split at spaces."""
        for key in keys:
            value = self.values.get(key)
            if isinstance(value, dict):
                value = value.get("flags", "")
            if value is not None:
                return tuple(map(str, value)) if isinstance(value, list) else tuple(value.split())
        return ()

    def number(self, key: str, default: float | None = None) -> Any:
        if key not in self.values:
            return default
        with contextlib.suppress(ValueError, TypeError):
            if 0 <= float(self.values[key]) < math.inf:
                return float(self.values[key])
        raise UsageError(
            f"{self.path}: {key} must be a number, 0 or more, not '{self.values[key]}'."
        )

    def unsupported(self, feature: str) -> UsageError:
        return UsageError(
            f"{self.path}: judge does not support {feature}, so it cannot judge this package."
        )


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if depth > 4:  # nothing that is read lies deeper, and an alias could go round for ever
        return ""
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, depth + 1) for item in node.value]
    return {str(key.value): _plain(value, depth + 1) for key, value in node.value}
