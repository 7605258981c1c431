"""IPP requests through the system's own CUPS library, which finds the scheduler and driverless printers, and signs in.

Nothing that it says in prose is read, so any language will do. The one Python binding, pycups, is under the GPL.
"""

import ctypes
import ctypes.util
import functools
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_long, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

from inkpad.errors import PrintError

HTTP_CONTINUE, FIRST_IPP_ERROR, IPP_NOT_FOUND = 100, 0x400, 0x406
MY_JOBS, IN_ANY_STATE = 1, -1
JOB_STATES = {7: "failed", 8: "failed", 9: "finished"}  # Cancelled, aborted, completed. All others are waiting.
LONGEST_ATTRIBUTE = 1 << 16


class _Option(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


class _Destination(ctypes.Structure):
    _fields_ = (
        *((name, c_char_p) for name in ("name", "instance")),
        *((name, c_int) for name in ("is_default", "num_options")),
        ("options", POINTER(_Option)),
    )


class _Job(ctypes.Structure):
    _fields_ = (
        ("id", c_int),
        *((name, c_char_p) for name in ("dest", "title", "user", "format")),
        *((name, c_int) for name in ("state", "size", "priority")),
        ("times", c_long * 3),
    )


@dataclass(frozen=True)
class SpooledJob:
    number: int
    printer: str
    title: str
    state: str  # "waiting", "finished" or "failed". On a printer that is jammed or out of paper, it is still waiting.


@functools.cache
def _library() -> Any:
    if not (path := ctypes.util.find_library("cups")):
        return None
    library = ctypes.CDLL(path)
    for name in ("cupsCopyDestInfo", "cupsFindDestSupported", "cupsFindDestDefault", "ppdOpenFile"):
        getattr(library, name).restype = c_void_p
    library.cupsLastErrorString.restype = library.cupsGetPPD2.restype = c_char_p
    library.cupsGetNamedDest.restype = POINTER(_Destination)
    return library


def is_installed() -> bool:
    return _library() is not None


def _connected() -> Any:
    """The library keeps a connection for each thread, which a restarted scheduler would have closed."""
    if not is_installed():
        raise PrintError("cannot print: CUPS is not installed")
    _library().cupsSetServer(os.fsencode(os.environ.get("CUPS_SERVER", "")) or None)
    return _library()


def _refusal() -> PrintError:
    return PrintError(f"cannot print: {os.fsdecode(_library().cupsLastErrorString() or b'CUPS does not answer')}")


def printers() -> list[str]:
    """The default one first. There are none where CUPS is not installed or not running."""
    if not is_installed():
        return []
    cups, found = _connected(), POINTER(_Destination)()
    count = cups.cupsGetDests2(None, byref(found))
    names = [os.fsdecode(own.name) for own in sorted(found[:count], key=lambda own: not own.is_default)]
    cups.cupsFreeDests(count, found)
    return list(dict.fromkeys(names))


@contextmanager
def _destination(printer: str | None) -> Iterator[Any]:
    cups = _connected()
    if not (found := cups.cupsGetNamedDest(None, printer and os.fsencode(printer), None)):
        raise PrintError(f"there is no {f'printer called {printer!r}' if printer else 'default printer'}")
    try:
        yield found
    finally:
        cups.cupsFreeDests(1, found)


def default_printer() -> str:
    with _destination(None) as found:
        return os.fsdecode(found.contents.name)


def choices(printer: str | None, *options: str) -> list[tuple[list[str], str]]:
    """For each option, such as `media`: the values that the printer supports, and its default."""
    cups = _connected()

    def values(attribute: int | None) -> str:
        text = ctypes.create_string_buffer(LONGEST_ATTRIBUTE)
        cups.ippAttributeString(c_void_p(attribute), text, c_size_t(len(text)))
        return text.value.decode(errors="replace")

    with _destination(printer) as found:
        if not (info := c_void_p(cups.cupsCopyDestInfo(None, found))):
            raise _refusal()
        asked = [(None, found, info, option.encode()) for option in options]
        answers = [
            (values(cups.cupsFindDestSupported(*own)).split(","), values(cups.cupsFindDestDefault(*own)))
            for own in asked
        ]
        cups.cupsFreeDestInfo(info)
    return answers


def lacks_duplexer(printer: str) -> bool:
    """A generic driver has IPP list two-sided printing even when it is set to say that the part is not fitted."""
    cups = _connected()
    if not (copy := cups.cupsGetPPD2(None, os.fsencode(printer))):
        return False
    driver = c_void_p(cups.ppdOpenFile(copy))
    os.unlink(copy)
    cups.ppdMarkDefaults(driver)
    lacks = cups.ppdInstallableConflict(driver, b"Duplex", b"DuplexNoTumble")
    cups.ppdClose(driver)
    return bool(lacks)


def send(printer: str | None, content: bytes, title: str, options: Mapping[str, str]) -> int:
    """Hand over a PDF from memory, with these options over the person's saved ones. Returns the job's number."""
    with _destination(printer) as found:
        cups, own, name = _library(), found.contents, found.contents.name
        saved = {option.name: option.value for option in own.options[: own.num_options]}
        merged = saved | {key.encode(): value.encode() for key, value in options.items()}
        packed = (_Option * len(merged))(*(_Option(key, merged[key]) for key in sorted(merged, key=bytes.lower)))
        if not (number := cups.cupsCreateJob(None, name, title.encode(), len(packed), packed)):
            raise _refusal()
        if cups.cupsStartDocument(None, name, number, title.encode(), b"application/pdf", 1) == HTTP_CONTINUE:
            cups.cupsWriteRequestData(None, content, c_size_t(len(content)))
        if cups.cupsFinishDocument(None, name) >= FIRST_IPP_ERROR:
            refusal = _refusal()
            cups.cupsCancelJob2(None, name, number, 1)
            raise refusal
    return number


def own_jobs() -> list[SpooledJob]:
    """All of this user's that the scheduler holds or remembers."""
    cups, found = _connected(), POINTER(_Job)()
    if (count := cups.cupsGetJobs2(None, byref(found), None, MY_JOBS, IN_ANY_STATE)) < 0:
        raise _refusal()
    jobs = [
        SpooledJob(job.id, os.fsdecode(job.dest), os.fsdecode(job.title), JOB_STATES.get(job.state, "waiting"))
        for job in found[:count]
    ]
    cups.cupsFreeJobs(count, found)
    return jobs


def purge(job: SpooledJob) -> None:
    """Stop it, and have the scheduler delete its files. Before CUPS 2.4.8, `cancel -x` left them for a day."""
    status = _connected().cupsCancelJob2(None, os.fsencode(job.printer), job.number, 1)
    if status >= FIRST_IPP_ERROR and status != IPP_NOT_FOUND:
        raise _refusal()
