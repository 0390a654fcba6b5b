"""Write settings as YAML."""

from collections.abc import Mapping
from typing import Any

import yaml


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        """Write a text of several lines on one line, in double quotes."""
        return super().represent_scalar(tag, value, '"' if "\n" in value else style)


def as_yaml(settings: Mapping[str, object]) -> bytes:
    """Return the settings as YAML, in the order given, with no aliases and no folded lines."""
    values = dict(settings)
    text = yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 20)
    return text.encode()
