"""Strokes saved as note-taking devices and apps save them. Each takes (points, 2) strokes in millimetres."""

import gzip
import io
import json
import struct
import zipfile

import numpy as np
import pypdf
import rmscene
from pypdf import generic
from rmscene import scene_items
from rmscene.crdt_sequence import CrdtSequenceItem

POINTS, PIXELS, DOTS = 72 / 25.4, 96 / 25.4, 226 / 25.4  # In a millimetre.


def numbers(xy, between=" "):
    return between.join(f"{x:.3f} {y:.3f}" for x, y in xy)


def inkml(strokes):
    return f"<ink>{''.join(f'<trace>{numbers(xy, chr(44))}</trace>' for xy in strokes)}</ink>".encode()


def svg(strokes, more=""):
    paths = "".join(f'<path d="M {numbers(xy / 2, " L ")}"/>' for xy in strokes)
    return (
        '<?xml version="1.0"?><!-- A note -->\n'
        '<svg xmlns="http://www.w3.org/2000/svg" width="200mm" height="200mm" viewBox="0 0 200 200">'
        '<rect width="200" height="200" fill="white"/>'
        f'<g transform="scale(2)" style="fill:none;stroke:navy;stroke-width:.2">{paths}</g>{more}</svg>'
    ).encode()


def xournal(strokes, more=""):
    own = "".join(f'<stroke tool="pen" width="1.4">{numbers(xy * POINTS)}</stroke>' for xy in strokes)
    return gzip.compress(f"<xournal><page><layer>{own}{more}</layer></page></xournal>".encode())


def pdf(strokes, annotated=False, piecemeal=False):
    """`piecemeal` draws each step as a path of its own, as for a pen with pressure."""
    writer = pypdf.PdfWriter()
    page, content = writer.add_blank_page(595, 842), generic.ContentStream(None, writer)
    if annotated:
        lists = [generic.ArrayObject(map(generic.FloatObject, (xy * [POINTS, -POINTS]).ravel())) for xy in strokes]
        box = generic.RectangleObject([0, 0, 595, 842])
        writer.add_annotation(0, {"/Subtype": "/Ink", "/Rect": box, "/InkList": generic.ArrayObject(lists)})
    else:
        paths = [xy[n : n + 2] for xy in strokes for n in range(len(xy) - 1)] if piecemeal else strokes
        drawn = "".join(f"{numbers(xy[:1])} m {numbers(xy[1:], ' l ')} l S\n" for xy in paths)
        content.set_data(f"{POINTS} 0 0 {-POINTS} 0 842 cm .3 w\n{drawn}".encode())
        page.replace_contents(content)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def remarkable(strokes, version=6, tools=None):
    tools = tools or [15] * len(strokes)
    if version == 6:
        return _scene(strokes, tools)
    content = f"reMarkable .lines file, version={version}".ljust(43).encode() + struct.pack("<II", 1, len(strokes))
    for xy, tool in zip(strokes, tools, strict=True):
        content += struct.pack("<IIIf", tool, 0, 0, 2.0) + bytes(4 * (version == 5)) + struct.pack("<I", len(xy))
        content += np.pad(xy * DOTS, [(0, 0), (0, 4)]).astype("<f4").tobytes()
    return content


def _scene(strokes, tools):
    blocks, last = list(rmscene.simple_text_document("typed")), rmscene.CrdtId(0, 0)
    for number, (xy, tool) in enumerate(zip(strokes, tools, strict=True), 100):
        points = [scene_items.Point(x, y, 0, 0, 2, 100) for x, y in xy * DOTS]
        line = scene_items.Line(scene_items.PenColor.BLACK, scene_items.Pen(tool), points, 1.0, 0.0)
        item = CrdtSequenceItem(rmscene.CrdtId(1, number), last, rmscene.CrdtId(0, 0), 0, line)
        blocks.append(rmscene.SceneLineItemBlock(parent_id=rmscene.CrdtId(0, 11), item=item))
        last = item.item_id
    rmscene.write_blocks(stream := io.BytesIO(), blocks)
    return stream.getvalue()


def notebook(*pages, deleted=()):
    """Its pages' names sort the other way round."""
    names = [f"page-{9 - number}" for number in range(len(pages))]
    listed = [{"id": name, "deleted": {"value": int(n in deleted)}} for n, name in enumerate(names)]
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("book.content", json.dumps({"cPages": {"pages": listed}}))
        for name, strokes in sorted(zip(names, pages, strict=True)):
            archive.writestr(f"book/{name}.rm", remarkable(strokes))
    return stream.getvalue()


def wacom(strokes, minor=1, packed=True):
    def varint(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)

    def field(number, content):
        return varint(number << 3 | 2) + varint(len(content)) + content

    def axes(xy, first, encode):
        return b"".join(field(first + axis, encode(xy[:, axis] * PIXELS)) for axis in range(2))

    def floats(values):
        return values.astype("<f4").tobytes()

    def steps(values):
        return b"".join(
            varint(n << 1 ^ n >> 63) for n in np.diff(np.rint(values * 100), prepend=0).astype(int).tolist()
        )

    def stroke(xy):
        if not minor:
            return axes(xy, 4, floats)
        return b"\x10\x04" + field(6, axes(xy, 1, steps)) if packed else field(5, axes(xy, 1, floats))

    def chunk(name, content):
        return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)

    data = b"".join(field(1, stroke(xy)) for xy in strokes)
    body = chunk(b"INKD", data) if minor else chunk(b"DATA", field(2, data))
    return chunk(b"RIFF", b"UINK" + chunk(b"HEAD", bytes([3, minor, 0])) + body)


FORMATS = {
    "inkml": inkml,
    "svg": svg,
    "svgz": lambda strokes: gzip.compress(svg(strokes)),
    "xournal": xournal,
    "pdf": pdf,
    "pdf with pressure": lambda strokes: pdf(strokes, piecemeal=True),
    "pdf annotation": lambda strokes: pdf(strokes, annotated=True),
    "rm 3": lambda strokes: remarkable(strokes, 3),
    "rm 5": lambda strokes: remarkable(strokes, 5),
    "rm 6": remarkable,
    "rmdoc": notebook,
    "uim 3.0": lambda strokes: wacom(strokes, 0),
    "uim 3.1": lambda strokes: wacom(strokes, packed=False),
    "uim 3.1 packed": wacom,
}
