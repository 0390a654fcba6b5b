"""Find and read the pictures that a statement names, and refuse files that are no safe pictures."""

import base64
import posixpath
import re
import unicodedata
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import unquote

from defusedxml import ElementTree
from msgspec import Struct

from judge.formats.cases import SECRET, data_folder

MAX_PICTURE_BYTES = 4 << 20
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}
_SVG = "{http://www.w3.org/2000/svg}svg"


class PictureError(Exception):
    """A picture cannot be shown. The message completes `the picture NAME ...`."""


class Picture(Struct, frozen=True):
    name: str
    """The path from the problem's folder, with slashes, and spelt as in the statement."""
    path: Path | None
    """The file, or None if the picture is written into the statement as a `data:` URL."""
    media_type: str
    content: bytes

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


def is_remote(source: str) -> bool:
    return bool(re.match(r"(?i)https?:|ftp:|//", source))


def name_in_folder(spelling: str, statement: Path, folder: Path) -> str | None:
    """Make a path that the statement names relative to the problem's folder.

    Return None if the path leads out of that folder.
    """
    within = statement.parent.relative_to(folder).as_posix()
    name = posixpath.normpath(posixpath.join(within, spelling.replace("\\", "/")))
    leads_out = PureWindowsPath(spelling).anchor or name.split("/")[0] == ".."
    return None if leads_out else name


def find_picture(source: str, statement: Path, folder: Path) -> Picture:
    if source.startswith("data:"):
        try:
            content = base64.b64decode(source.partition(";base64,")[2])
        except ValueError:
            raise PictureError("is not valid base64") from None
        return Picture("", None, _media_type(content), content)
    # GitHub takes `?raw=true` and `#gh-light-mode-only` after a name.
    spellings = dict.fromkeys((source, unquote(source), unquote(re.split("[?#]", source)[0])))
    if statement.suffix == ".tex":  # LaTeX adds the ending
        spellings |= dict.fromkeys(source + ending for ending in (".png", ".jpg", ".jpeg", ".pdf"))
    for spelling in spellings:
        name = name_in_folder(spelling, statement, folder)
        if name is None or spelling.startswith("file:"):
            raise PictureError("is outside the problem's folder. Move it there")
        try:
            if path := _in_any_case(folder, name):
                content = _read(path, folder)
                return Picture(name, path, _media_type(content), content)
        except OSError as error:
            raise PictureError(f"cannot be read: {error.strerror}") from None
    raise PictureError("is missing")


def _in_any_case(folder: Path, name: str) -> Path | None:
    """Find a file in any letter case, so that what shows on Windows or macOS shows on Linux too."""
    path = folder
    for part in name.split("/"):
        names = [entry.name for entry in path.iterdir()] if path.is_dir() else []
        alike = [part] if part in names else [n for n in names if _folded(n) == _folded(part)]
        if len(alike) > 1:
            raise PictureError(f"could be {' or '.join(sorted(alike))}. Spell it as one of them")
        if not alike:
            return None
        path /= alike[0]
    return path if path.is_file() else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _read(path: Path, folder: Path) -> bytes:
    real, root = path.resolve(), folder.resolve()
    if not real.is_relative_to(root):
        raise PictureError("is a link that leads out of the problem's folder. Copy it there")
    is_secret = _is_secret(path.relative_to(folder)) or _is_secret(real.relative_to(root))
    if is_secret or real.is_relative_to((data_folder(folder) / SECRET).resolve()):
        raise PictureError("is among the secret cases. Move it beside the statement")
    with real.open("rb") as file:
        content = file.read(MAX_PICTURE_BYTES + 1)
    if len(content) > MAX_PICTURE_BYTES:
        raise PictureError(f"has more than {MAX_PICTURE_BYTES >> 20} MiB. Scale it down")
    return content


def _is_secret(path: PurePath) -> bool:
    """True if the path is among the secret cases: in a folder of `data` other than `sample`."""
    first, second, *_ = (*map(str.lower, path.parent.parts), "", "")
    return first == SECRET or (first == "data" and second not in ("sample", "samples"))


def _media_type(content: bytes) -> str:
    """Tell the type by the content, so that no other file leaks under a picture's name."""
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, content):
            return media_type
    try:
        root = ElementTree.fromstring(content)
    except (SyntaxError, LookupError):
        root = None
    except ValueError:
        raise PictureError("declares entities or an odd encoding. Save it as plain SVG") from None
    if root is None or root.tag != _SVG:
        raise PictureError("is no PNG, JPEG, GIF, WebP or SVG that a browser shows. Convert it")
    # The page would run no script in an SVG, but the handout also has the SVG as a file to open.
    if any(_runs_script(element.tag, element.attrib) for element in root.iter()):
        raise PictureError("holds a script. Save it as plain SVG, or as PNG")
    return "image/svg+xml"


def _runs_script(tag: str, attributes: dict[str, str]) -> bool:
    if tag.rpartition("}")[2].lower() in ("script", "iframe", "embed", "object"):
        return True
    return any(
        name.lower().startswith("on") or "javascript:" in "".join(value.lower().split())
        for name, value in attributes.items()
    )
