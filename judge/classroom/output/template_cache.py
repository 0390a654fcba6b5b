"""Compiling the templates takes longer than filling them in for a small class."""

from jinja2 import BytecodeCache
from jinja2.bccache import Bucket

from judge import __version__
from judge.cache import recall, remember


class TemplateCache(BytecodeCache):
    """Jinja itself checks an entry against the template's text and Python's version."""

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := recall("templates", f"{__version__}-{bucket.key}"):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        remember("templates", f"{__version__}-{bucket.key}", bucket.bytecode_to_string())
