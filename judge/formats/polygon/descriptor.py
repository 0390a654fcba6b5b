"""Parse a Polygon package's `problem.xml` (its descriptor), and single values in it.

The file is not trusted, so its size and depth are limited, and entities are refused.
"""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from judge.decoding import IN_SOURCES, encoding_of
from judge.formats.polygon.files import DESCRIPTOR, PackageFiles

MAX_DESCRIPTOR_MB, MAX_DEPTH, MAX_ELEMENTS = 4, 32, 100_000


def parse_descriptor(files: PackageFiles) -> Element:
    """Return the root element. Raise UsageError if the file is not one that Polygon writes."""
    content = files.read(DESCRIPTOR, MAX_DESCRIPTOR_MB)
    # An editor that saves the file as UTF-16 does not update the encoding in its XML declaration.
    encoding = encoding_of(content, IN_SOURCES)
    source = io.BytesIO(content) if encoding.guess else io.StringIO(encoding.read(content).strip())
    depth = count = 0
    try:
        for event, element in iterparse(source, ("start", "end"), forbid_dtd=True):
            root: Element = element
            if event == "start":
                depth += 1
                count += 1
            else:
                depth -= 1
            if depth > MAX_DEPTH or count > MAX_ELEMENTS:
                raise files.error(
                    f"{DESCRIPTOR} has more than {MAX_DEPTH} levels or {MAX_ELEMENTS:,} elements, "
                    "so Polygon did not write it. Download it again."
                )
    except DefusedXmlException:
        raise files.error(f"{DESCRIPTOR} has a DOCTYPE or entities. Remove them.") from None
    except (ParseError, ValueError, LookupError) as error:
        message = f"{DESCRIPTOR} is not valid XML: {error}. Correct it, and save it as UTF-8."
        raise files.error(message) from None
    if root.tag != "problem" or root.find("judging/testset") is None:
        raise files.error(f"{DESCRIPTOR} has no <judging> with a <testset>, as Polygon's has.")
    return root


def number(files: PackageFiles, text: str | None, what: str, least: float, most: float) -> float:
    """Read a number from `least` to `most`. `what` names it in the error."""
    try:
        if least <= (value := float(text or "")) <= most:
            return value
    except ValueError:
        pass
    raise files.error(
        f"in {DESCRIPTOR}, {what} must be a number from {least:,.0f} to {most:,.0f}, "
        f"not '{text or ''}'."
    )


def is_true(text: str | None) -> bool:
    return (text or "").strip().lower() == "true"
