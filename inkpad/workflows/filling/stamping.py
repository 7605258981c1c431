"""Lays writing over a form's own pages, which are otherwise left as they are."""

import io
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from pypdf import PdfReader, PdfWriter, generic

from inkpad.document import Document
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Block, Printed
from inkpad.page.settings import Page
from inkpad.workflows.filling.fields import OFF, Widget, entry, widgets
from inkpad.workflows.filling.forms import Form

Name = generic.NameObject
COLOUR_OPERATORS = {1: "g", 3: "rg", 4: "k"}  # By the number of a colour's parts.


def stamped(form: Form, blocks: Mapping[int, Sequence[Block]], answered: Collection[str], dynamics: Dynamics) -> bytes:
    """`blocks` is by page. The `answered` fields become print, since a viewer would draw them over the ink."""
    writer, leaves = PdfWriter(clone_from=io.BytesIO(form.content)), [form.leaves[number] for number in blocks]
    sheets = tuple(Printed.of(own.whole.width, own.whole.height, blocks[own.number]) for own in leaves)
    inks = dict(zip(blocks, PdfReader(io.BytesIO(Document(sheets, Page(), None, dynamics).pdf())).pages, strict=True))
    for leaf, page in zip(form.leaves, writer.pages, strict=True):
        layer = _Layer(writer, page)
        for widget in [own for own in widgets(page) if own.name in answered]:
            layer.frame(widget)
            _remove(widget, page, entry(writer.root_object, "/AcroForm", "/Fields"))
        if (ink := inks.get(leaf.number)) is not None:
            layer.ink(ink, leaf.from_upright)
        layer.finish()
    # Adobe's reader would show an XFA copy of the form in place of these pages, and object to its rights being void.
    (entry(writer.root_object, "/AcroForm") or {}).pop("/XFA", None)
    writer.root_object.pop("/Perms", None)
    writer.write(first := io.BytesIO())
    clean = PdfWriter(clone_from=first)  # It leaves behind what nothing refers to, such as a field's old answer.
    clean.pdf_header = "%PDF-1.7"
    clean.write(stream := io.BytesIO())
    return stream.getvalue()


class _Layer:
    """What is drawn over one page."""

    def __init__(self, writer: PdfWriter, page: Any) -> None:
        self.writer, self.page, self.drawing = writer, page, list[str]()
        self.things = generic.DictionaryObject(entry(page, "/Resources", "/XObject") or {})

    def ink(self, sheet: Any, matrix: Sequence[float]) -> None:
        entries = {"/Subtype": Name("/Form"), "/BBox": sheet.mediabox, "/Resources": sheet["/Resources"]}
        self._draw(self._stream(sheet.get_contents().get_data(), entries), matrix)

    def frame(self, widget: Widget) -> None:
        """The widget as it looks when empty."""
        corners, look = np.sort(np.reshape(widget.rect, (2, 2)), axis=0), entry(widget.own, "/AP", "/N")
        look = entry(look, OFF) if widget.is_button else None if widget.inherited("/V") else look
        if isinstance(look, generic.StreamObject) and (widget.is_button or not entry(widget.own, "/MK")):
            turn = np.array(entry(look, "/Matrix") or [1, 0, 0, 1, 0, 0], float).reshape(3, 2)
            box = np.sort(np.array(entry(look, "/BBox") or [0] * 4, float).reshape(2, 2) @ turn[:2] + turn[2], axis=0)
            if (box[1] > box[0]).all():
                across, up = scale = np.ptp(corners, axis=0) / np.ptp(box, axis=0)
                look[Name("/Subtype")] = Name("/Form")
                self._draw(look.indirect_reference, [across, 0, 0, up, *(corners[0] - box[0] * scale)])
        else:
            self._box(widget, *corners.ravel().tolist())

    def finish(self) -> None:
        if not self.drawing:
            return
        own = entry(self.page, "/Contents")
        middle = list(own) if isinstance(own, list) else [] if own is None else [own.indirect_reference]
        after = "\n".join(["\nQ", *self.drawing]).encode()
        self.page[Name("/Contents")] = generic.ArrayObject([self._stream(b"q\n"), *middle, self._stream(after)])
        resources = {**(entry(self.page, "/Resources") or {}), Name("/XObject"): self.things}  # Pages may share them.
        self.page[Name("/Resources")] = generic.DictionaryObject(resources)

    def _box(self, widget: Widget, left: float, low: float, right: float, high: float) -> None:
        ground, edge = (entry(widget.own, "/MK", key) or () for key in ("/BG", "/BC"))
        thick = float(1 if (own := entry(widget.own, "/BS", "/W")) is None else own)
        width, height = right - left, high - low
        if operator := COLOUR_OPERATORS.get(len(ground)):
            self.drawing.append(f"q {_numbers(*ground)} {operator} {_numbers(left, low, width, height)} re f Q")
        if thick and (operator := COLOUR_OPERATORS.get(len(edge))):
            path = f"{_numbers(left + thick / 2, low + thick / 2, width - thick, height - thick)} re"
            if entry(widget.own, "/BS", "/S") == "/U":
                path = f"{_numbers(left, low + thick / 2, width, 0)} re"
            for share in np.arange(1, widget.cells) / max(widget.cells, 1):
                across = (left + share * width, low, 0, height)
                path += f" {_numbers(*(across if width > height else (left, low + share * height, width, 0)))} re"
            self.drawing.append(f"q {_numbers(*edge)} {operator.upper()} {_numbers(thick)} w {path} S Q")

    def _draw(self, thing: Any, matrix: Sequence[float]) -> None:
        name = next(own for n in range(len(self.things) + 1) if (own := f"/Filled{n}") not in self.things)
        self.things[Name(name)] = thing
        self.drawing.append(f"q {_numbers(*matrix)} cm {name} Do Q")

    def _stream(self, data: bytes, entries: Mapping[str, Any] | None = None) -> Any:
        plain = generic.DecodedStreamObject()
        plain.set_data(data)
        stream: Any = plain.flate_encode(level=4)
        stream.update({Name(key): value for key, value in (entries or {}).items()})
        stream.indirect_reference = None  # Asks for one.
        return stream.clone(self.writer).indirect_reference


def _remove(widget: Widget, page: Any, roots: Any) -> None:
    """From its page and its field, with each field above it that is then empty."""

    def drop(node: Any, among: Any) -> None:
        if among:
            among[:] = [own for own in among if own.get_object() is not node]

    drop(widget.own, page["/Annots"])
    for node, parent in zip(lineage := widget.lineage, [*lineage[1:], None], strict=True):
        if not entry(node, "/Kids"):
            drop(node, roots if parent is None else entry(parent, "/Kids"))
            for key in ("/V", "/RV", "/AP"):  # The page's tags may still refer to it.
                node.pop(key, None)


def _numbers(*values: Any) -> str:
    return " ".join(f"{float(value):.4f}" for value in values)
