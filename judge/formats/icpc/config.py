"""A package's YAML files, read leniently: real ones have keys that no version defines."""

import contextlib
import math
from pathlib import Path
from typing import Any

import yaml

from judge.errors import UsageError
from judge.formats.yaml_file import YamlFile, is_empty


class Config:
    def __init__(self, path: Path, values: dict[str, Any] | None = None) -> None:
        self.path = path
        if values is None:
            values = {key: _plain(node) for key, node in YamlFile(path).keys().items()}
        # An empty text stays: it is how a group switches off what it would inherit.
        self.values = {key: value for key, value in values.items() if value is not None}

    def section(self, key: str) -> "Config":
        value = self.values.get(key)
        return Config(self.path, value if isinstance(value, dict) else {})

    def under(self, parent: "Config") -> "Config":
        return Config(self.path, parent.values | self.values)

    def words(self, key: str) -> tuple[str, ...]:
        """A list as it is, or a text split at spaces."""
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
        return UsageError(
            f"{self.path}: judge does not support {feature}, so it cannot judge this package."
        )


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return None if is_empty(node) else node.value
    if depth > 4:  # nothing that is read lies deeper, and an alias could go round for ever
        return ""
    if isinstance(node, yaml.SequenceNode):
        return [
            item.value if isinstance(item, yaml.ScalarNode) else _plain(item, depth + 1)
            for item in node.value
        ]
    return {str(key.value): _plain(value, depth + 1) for key, value in node.value}
