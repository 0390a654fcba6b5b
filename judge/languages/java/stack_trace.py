"""Find the program's own line in the JVM's stack trace."""

import posixpath
import re

from msgspec.structs import replace

from judge.languages.crash import Ending
from judge.languages.java.compiling import as_javac_needs
from judge.languages.places import place_in
from judge.model.program import Source

# This skips the JDK's own frames, which have a module's name and a slash before the class.
_FRAME = re.compile(r"(?m)^\tat [^/(\n]+\((.+\.java):(\d{1,9})\)")


def with_place(ending: Ending, source: Source) -> Ending:
    """Return the ending with the place of its crash, under the file name that was handed in."""
    trace = ending.stderr.partition("Exception in thread ")[2]
    if not (ending.crash and (frames := _FRAME.findall(trace))):
        return ending
    handed_in = {text: name for name, text in reversed(source.files)}
    own_names = {
        posixpath.basename(name): handed_in[text] for name, text in as_javac_needs(source).files
    }
    places = (place_in(source, own_names[f], int(line)) for f, line in frames if f in own_names)
    return replace(ending, crash=replace(ending.crash, place=next(filter(None, places), None)))
