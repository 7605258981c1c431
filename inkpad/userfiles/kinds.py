"""What a file is, by its content and not its name."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from inkpad.errors import FileError, InkpadError
from inkpad.storage.files import MEGABYTE, PathLike, read_bytes, reporting

MOST_BYTES, MOST_UNPACKED_BYTES = 50 * MEGABYTE, 100 * MEGABYTE
START_BYTES = 4096
BINARY = re.compile("[\0-\x06\x0e-\x19]")  # No typed text has these.
Use = Literal["text", "a guest list"]
USUAL_STEPS: dict[Use, str] = {
    "text": "copy the words into a Word or plain text file",
    "a guest list": "copy the list into a spreadsheet, and save that as xlsx or CSV",
}


class Kind(NamedTuple):
    name: str
    use: Use | None = None  # What inkpad reads it for.
    step: str = ""  # What to do with one that it does not read.


PLAIN = Kind("plain text", "text")  # Also CSV and Markdown, which have no mark.
DOCX, DOC = Kind("a Word document", "text"), Kind("an old Word document", "text")
ODT, RTF = Kind("an OpenDocument text", "text"), Kind("an RTF document", "text")
XLSX, XLS = Kind("an Excel workbook", "a guest list"), Kind("an old Excel workbook", "a guest list")
ODS, VCARD = Kind("an OpenDocument spreadsheet", "a guest list"), Kind("a vCard file of contacts", "a guest list")
_LOCKED = Kind("an Office file that is locked with a password", None, "save a copy with no password")
_APPLE = Kind("an Apple Pages or Numbers file", None, "open it there, and choose File, Export To, Word or Excel")
_SLIDES = Kind("a slide show")
_SAVE_AGAIN = "open it in Word, Excel or LibreOffice, and save it as docx or xlsx"

# What a file chooser shows, including some that can only be named.
TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".docx", ".doc", ".odt", ".rtf", ".pages")
LIST_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".vcf", ".vcard", ".numbers")

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ZIP_MEMBERS = {
    r"word/document\d*\.xml": DOCX,
    r"xl/workbook\.xml": XLSX,
    r"xl/workbook\.bin": Kind("a binary Excel workbook (xlsb)", None, _SAVE_AGAIN),
    r"ppt/presentation\.xml": _SLIDES,
    r"(.*/)?(Index/Document\.iwa|Index\.zip)": _APPLE,
}
_ZIP_TYPES = {
    b"opendocument.text": ODT,
    b"opendocument.spreadsheet": ODS,
    b"opendocument.presentation": _SLIDES,
    b"epub": Kind("an e-book"),
}
_OLE_STREAMS = {
    "EncryptedPackage": _LOCKED,
    "PowerPoint Document": _SLIDES,
    "WordDocument": DOC,
    "Workbook": XLS,
    "Book": XLS,
    "__properties_version1.0": Kind("an Outlook item", None, "save it from Outlook as text or as a vCard"),
}
_STARTS = {
    r"\{\\rtf": RTF,
    r"BEGIN:VCARD": VCARD,
    r"%PDF-": Kind("a PDF"),
    r"(<\?xml[^>]*>\s*)?<(!doctype html|html|table|meta|head)\b": Kind("a web page", None, _SAVE_AGAIN),
    r"(?s:<\?xml.*(mso-application|<office:document|<Workbook))": Kind("an office file in flat XML", None, _SAVE_AGAIN),
    r"<\?xml|<(svg|ink)\b": Kind("an XML file"),
    r'(?s:\{.*"doc_id")': Kind("a link to a Google document", None, "open it, and choose File, Download"),
}


def kind_of(content: bytes) -> Kind:
    if content.startswith(_ZIP):
        return _zipped(content)
    if content.startswith(_OLE):
        streams = (kind for name, kind in _OLE_STREAMS.items() if f"{name}\0".encode("utf-16-le") in content)
        return next(streams, Kind("an old or damaged office file", None, _SAVE_AGAIN))
    start = content[:START_BYTES].decode(json.detect_encoding(content), "replace").lstrip().rstrip("\0")
    if known := next((kind for mark, kind in _STARTS.items() if re.match(mark, start, re.IGNORECASE)), None):
        return known
    return _other(content) if BINARY.search(start) else PLAIN


def read_file(path: PathLike) -> bytes:
    if Path(path).is_dir() and Path(path).suffix in (".pages", ".numbers"):
        raise FileError(f"{Path(path).name} is {_APPLE.name}; {_APPLE.step}")
    return read_bytes(path, MOST_BYTES)


def glance(path: PathLike) -> bytes:
    """Enough of a file to know its kind: all of a container, unless it is too large, and the start of any other."""
    if Path(path).is_dir():
        return read_file(path)
    with reporting(f"read {path}"), open(path, "rb") as stream:
        start = stream.read(START_BYTES)
        return start + stream.read(MOST_BYTES * start.startswith((_ZIP, _OLE)))


def refusal(content: bytes, name: str, wanted: Use) -> FileError:
    """Says what the file is instead, and what to do."""
    if (kind := kind_of(content)) is PLAIN:
        return FileError(f"{name} is damaged or cut short; save it again")
    return FileError(f"{name} is {kind.name}, not {wanted} that inkpad can read; {kind.step or USUAL_STEPS[wanted]}")


@contextmanager
def parsing(name: str, kind: Kind) -> Iterator[None]:
    """The libraries raise whatever their parsers do."""
    try:
        yield
    except InkpadError:
        raise
    except Exception as error:
        cause = "is damaged, or locked with a password"
        raise FileError(f"{name} is {kind.name} that {cause}; open it and save a new copy") from error


def _zipped(content: bytes) -> Kind:
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            return Kind(f"over the limit of {MOST_UNPACKED_BYTES // MEGABYTE} MB once unpacked")
        stated = archive.read("mimetype") if "mimetype" in names else b""
        found = [kind for mark, kind in _ZIP_TYPES.items() if mark in stated]
        found += [kind for mark, kind in _ZIP_MEMBERS.items() if any(re.fullmatch(mark, name) for name in names)]
        return found[0] if found else Kind("a zip archive", None, "unpack it, and give the file that is inside")
    return Kind("a damaged or unfinished file", None, "save or download it again")


def _other(content: bytes) -> Kind:
    import puremagic

    with suppress(puremagic.PureError):
        for match in puremagic.magic_string(content[:START_BYTES]):
            if match.extension and match.confidence > 0.2:  # A mark of two bytes may be chance.
                what = {"image": "a picture", "audio": "a sound file", "video": "a video"}
                return Kind(f"{what.get(match.mime_type.partition('/')[0], 'a file')} in {match.extension[1:]} format")
    if len(BINARY.findall(start := content[:START_BYTES].decode("latin-1"))) < len(start) / 30:
        return Kind("damaged text, with control codes in it", None, "open it and save a new copy")
    return Kind("a file of an unknown kind")
