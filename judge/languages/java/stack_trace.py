"""Find the program's own line in the JVM's stack trace."""

import posixpath
import re

from msgspec.structs import replace

from judge.languages.crash import Ending
from judge.languages.java.compiling import as_javac_needs
from judge.languages.places import place_in
from judge.model.diagnosis import DriverFault
from judge.model.program import Source
from judge.syntax.java.outline import outline_of

# This skips the JDK's own frames, which have a module's name and a slash before the class.
_FRAME = re.compile(r"(?m)^\tat ([^/(\n]+)\((.+\.java):(\d{1,9})\)")


def with_place(ending: Ending, source: Source) -> Ending:
    """Return the ending with the place of its crash, under the file name that was handed in."""
    trace = ending.stderr.partition("Exception in thread ")[2]
    if not (ending.crash and (frames := _FRAME.findall(trace))):
        return ending
    handed_in = {text: name for name, text in reversed(source.files)}
    own_names = {
        posixpath.basename(name): handed_in[text] for name, text in as_javac_needs(source).files
    }
    driver = source.compiled_driver
    if driver:  # the student may have a file of the driver's name
        starters = set(outline_of(driver.text).mains)
        frames = [frame for frame in frames if _outer_class(frame[0]) not in starters]
    places = (place_in(source, own_names[f], int(line)) for _, f, line in frames if f in own_names)
    place = next(filter(None, places), None)
    fault = DriverFault.UNKNOWN if driver and not place else None
    return replace(ending, crash=replace(ending.crash, place=place, driver_fault=fault))


def _outer_class(method: str) -> str:
    """Return `Stack` for `lab.Stack$Node.next`."""
    return method.rpartition(".")[0].rpartition(".")[2].partition("$")[0]
