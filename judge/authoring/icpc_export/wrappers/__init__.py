"""Source files that are copied unchanged into an exported package, and run on another judge.

The Python files among them keep to Python 3.8 and the standard library.
"""

from pathlib import Path

from judge.line_ends import clean


def wrapper(name: str) -> bytes:
    return clean(Path(__file__).with_name(name).read_bytes())
