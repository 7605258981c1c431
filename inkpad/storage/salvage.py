"""Finds what is sound in a damaged archive."""

import io
import re
import struct
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from inkpad.storage.archives import DAMAGE, SIGNATURE, SPARE, Format

LOCAL_HEADER = struct.Struct("<8xH4xIIIHH")  # Method, checksum, two sizes, and the lengths of name and extras.
CRC_POLYNOMIAL = 0xEDB88320
MOST_MENDED_BYTES = 4_000_000  # In a longer member, other damage would pass for one flipped bit over 1 time in 130.
SEARCH_S = 60.0  # For the flipped bit of a compressed member, which is found only by trying each.


@dataclass(frozen=True)
class Salvage:
    sound: dict[str, bytes] = field(default_factory=dict)  # Each has passed its checksum.
    spoilt: dict[str, bytes] = field(default_factory=dict)  # What is left of others.


class _Entry(NamedTuple):
    name: str
    deflated: bool
    checksum: int
    size: int
    stored: bytes


def salvage(content: bytes, form: Format, mend: bool = True) -> Salvage:
    """With `mend`, a member in which a single bit has flipped is put right."""
    found, failed = Salvage(), dict[str, tuple[_Entry, bytes]]()
    for entry in _entries(content):
        if entry.name not in found.sound and entry.size <= form.most_bytes:
            unpacked = _inflated(entry.stored, entry.size) if entry.deflated else entry.stored
            if (len(unpacked), zlib.crc32(unpacked)) == (entry.size, entry.checksum):
                found.sound[entry.name] = unpacked
            else:
                failed.setdefault(entry.name, (entry, unpacked))
    if SPARE + form.head in found.sound:
        found.sound.setdefault(form.head, found.sound[SPARE + form.head])
    for name, (entry, unpacked) in failed.items():
        if name not in found.sound:
            mended = None if not mend else _mend_deflated(entry) if entry.deflated else _mend_stored(entry)
            (found.sound if mended else found.spoilt)[name] = mended or unpacked
    return found


def _entries(content: bytes) -> Iterator[_Entry]:
    """Each member as the directory at the end describes it, then as its own header does. Either may be lost."""
    with suppress(*DAMAGE):
        for own in zipfile.ZipFile(io.BytesIO(content)).infolist():
            start = own.header_offset + LOCAL_HEADER.size + len(own.filename)
            stored = content[start : start + own.compress_size]
            yield _Entry(own.filename, bool(own.compress_type), own.CRC, own.file_size, stored)
    for header in re.finditer(re.escape(SIGNATURE), content):
        with suppress(*DAMAGE):
            method, checksum, length, size, name_length, extra = LOCAL_HEADER.unpack_from(content, header.start())
            name_at = header.start() + LOCAL_HEADER.size
            start = name_at + name_length + extra
            name = content[name_at : name_at + name_length].decode()
            yield _Entry(name, bool(method), checksum, size, content[start : start + length])


def _inflated(stored: bytes, size: int) -> bytes:
    with suppress(zlib.error):
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(stored, size + 1)
    return b""


def _mend_stored(entry: _Entry) -> bytes | None:
    """A CRC is linear, so its error says how far from the end a single wrong bit lies."""
    if not len(entry.stored) == entry.size <= MOST_MENDED_BYTES:
        return None
    error, caused = zlib.crc32(entry.stored) ^ entry.checksum, 1
    for bit in reversed(range(8 * entry.size)):
        caused = (caused >> 1) ^ (CRC_POLYNOMIAL * (caused & 1))
        if caused == error:
            mended = bytearray(entry.stored)
            mended[bit // 8] ^= 1 << bit % 8
            return bytes(mended)
    return None


def _mend_deflated(entry: _Entry) -> bytes | None:
    if entry.name.startswith("style/"):  # It is quicker to learn a style again.
        return None
    stream, before, deadline = zlib.decompressobj(-zlib.MAX_WBITS), b"", time.monotonic() + SEARCH_S
    checksum = 0
    with suppress(zlib.error):  # The wrong bit is no later than where the stream breaks.
        for at, byte in enumerate(entry.stored):
            if time.monotonic() > deadline or len(before) > entry.size:
                break
            for bit in range(8):
                with suppress(zlib.error):
                    rest = stream.copy().decompress(bytes([byte ^ 1 << bit]) + entry.stored[at + 1 :], entry.size + 1)
                    if len(before) + len(rest) == entry.size and zlib.crc32(rest, checksum) == entry.checksum:
                        return before + rest
            more = stream.decompress(entry.stored[at : at + 1])
            before, checksum = before + more, zlib.crc32(more, checksum)
    return None
