"""PDF, with the text lying unseen under the ink for search and screen readers."""

import io
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
from PIL.Image import Image
from pypdf import PdfReader, PdfWriter, generic

from inkpad.ink.dynamics import Dynamics
from inkpad.page.artwork import Artwork
from inkpad.page.printed import Art, Block, Place, Printed
from inkpad.page.visible_artwork import shown
from inkpad.render.finish import Finish
from inkpad.render.outlines import STEPS_PER_PEN, outlines
from inkpad.render.paths import path_text
from inkpad.render.raster import paper_under
from inkpad.render.tracks import block_tracks
from inkpad.storage.pictures import MM_PER_POINT

ZIP_EFFORT = 4  # Beyond this, digits compress a twentieth better in thrice the time.
FULL_PAGE_POINTS = 27_000  # About 400 kB. A page with more has plainer outlines.
FONT_CODES = 100  # Characters in each blank font: the most that one table of their Unicode values may list.
FONT_X_HEIGHT, FONT_ADVANCE = 0.55, 0.5  # In ems.


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    """No sheet is kept, so each may be made when it is asked for."""
    pages, title = _Pages(), ""
    preferences: Any = pages.writer.create_viewer_preferences()
    preferences.print_scaling = generic.NameObject("/None")
    for sheet in sheets:
        title = title or "".join(line.text[:80] for line in sheet.lines[:1])
        if sheet.reverse:
            edge = "Short" if sheet.width_mm > sheet.height_mm else "Long"
            preferences.duplex = generic.NameObject(f"/DuplexFlip{edge}Edge")
        pages.add(sheet, dynamics, finish)
    pages.writer.metadata = {"/Title": title, "/Creator": "inkpad"}
    yield pages.content()


class _Pages:
    """A PDF in the making. Its pages share their artwork and fonts."""

    def __init__(self) -> None:
        self.writer = PdfWriter()
        self.writer.pdf_header = "%PDF-1.7"
        self._art: dict[tuple[Artwork, float, float], Any] = {}
        self._codes: dict[str, int] = {}
        self._fonts = self._store({})

    def add(self, sheet: Printed, dynamics: Dynamics, finish: Finish) -> None:
        width, height = sheet.width_mm, sheet.height_mm
        if finish.raster:
            pictures = [(self._picture(finish.pixels(sheet, dynamics)), Place().matrix, width, height)]
        else:
            pictures = [(self._artwork(a), a.place.matrix, a.width_mm, a.height_mm) for a in sheet.pictures]
        parts = [_transform(1 / MM_PER_POINT, 0, 0, -1 / MM_PER_POINT, 0, height / MM_PER_POINT)]
        for index, (_, place, across, down) in enumerate(pictures):
            parts.append(f"q {_transform(*place)} {_transform(across, 0, 0, -down, 0, down)} /Art{index} Do Q")
        parts += [] if finish.raster else _drawing(sheet, dynamics)
        parts += (part for block in sheet.blocks for part in self._text(block))
        page = self.writer.add_blank_page(round(width / MM_PER_POINT, 4), round(height / MM_PER_POINT, 4))
        resources = {"Font": self._fonts, "XObject": {f"Art{index}": own[0] for index, own in enumerate(pictures)}}
        page.update(_object({"Resources": resources, "Contents": self._store({}, "\n".join(parts).encode())}))

    def content(self) -> bytes:
        characters = "".join(self._codes)
        for index, first in enumerate(range(0, len(characters), FONT_CODES)):
            font = self._store(self._font(characters[first : first + FONT_CODES]))
            self._fonts.get_object().update(_object({f"F{index}": font}))
        self.writer.write(stream := io.BytesIO())
        return stream.getvalue()

    def _store(self, entries: dict[str, Any], data: bytes | None = None) -> Any:
        """A reference to a new dictionary, or to a stream, which is compressed unless it names its own filter."""
        thing = _object(entries)
        if data is not None:
            if "Filter" not in entries:
                packer = zlib.compressobj(ZIP_EFFORT, strategy=zlib.Z_FILTERED)
                data = packer.compress(data) + packer.flush()
            thing = generic.StreamObject()
            thing.update(_object({"Filter": ["FlateDecode"]} | entries))
            thing.set_data(data)
        thing.indirect_reference = None  # Asks for one.
        return thing.clone(self.writer).indirect_reference

    def _artwork(self, art: Art) -> Any:
        """One unit square."""
        if (key := (art.artwork, art.width_mm, art.height_mm)) not in self._art:
            self._art[key] = self._embedded(shown(*key))
        return self._art[key]

    def _embedded(self, artwork: Artwork) -> Any:
        if not artwork.is_pdf:
            return self._picture(artwork.picture(), artwork.content if artwork.is_lossy else None)
        page: Any = PdfReader(io.BytesIO(artwork.content)).pages[0]
        width, height = float(page.mediabox.width), float(page.mediabox.height)
        form = {"Subtype": "Form", "BBox": [0, 0, width, height], "Matrix": [1 / width, 0, 0, 1 / height, 0, 0]}
        return self._store(form | {"Resources": page["/Resources"].clone(self.writer)}, page.get_contents().get_data())

    def _picture(self, image: Image, jpeg: bytes | None = None) -> Any:
        entries: dict[str, Any] = {"Subtype": "Image", "Width": image.width, "Height": image.height}
        entries |= {"BitsPerComponent": 8, "ColorSpace": "DeviceGray" if image.mode == "L" else "DeviceRGB"}
        if jpeg:  # It stays small.
            return self._store(entries | {"Filter": "DCTDecode"}, jpeg)
        if image.mode == "RGBA":
            entries["SMask"] = self._picture(image.getchannel("A"))
        rows = np.asarray(image if image.mode == "L" else image.convert("RGB")).reshape(image.height, -1)
        changes = np.diff(rows, axis=0, prepend=np.uint8(0))  # From the row above, which packs far smaller.
        entries["DecodeParms"] = [{"Predictor": 12, "Colors": rows.shape[1] // image.width, "Columns": image.width}]
        return self._store(entries, np.pad(changes, ((0, 0), (1, 0)), constant_values=2).tobytes())

    def _text(self, block: Block) -> Iterator[str]:
        """Each word is stretched to lie under its own ink."""
        yield f"q {_transform(*block.place.matrix)} BT"
        for line in block.lines:
            for word, following in zip(line.words, [*line.words[1:], None], strict=False):
                letters = word.text + " " * bool(following and following.spaced)
                width = max((following.left_mm if following else word.right_mm) - word.left_mm, block.page.pen_width_mm)
                across, down = width / len(letters) / FONT_ADVANCE, block.page.size_mm / FONT_X_HEIGHT
                yield f"{across:.2f} 0 0 {-down:.2f} {word.left_mm:.2f} {line.baseline_mm:.2f} Tm"
                codes = [self._codes.setdefault(letter, len(self._codes)) for letter in letters]
                for font, own in groupby(codes, lambda code: code // FONT_CODES):
                    yield f"/F{font} 1 Tf <{bytes(code % FONT_CODES for code in own).hex()}> Tj"
        yield "ET Q"

    def _font(self, characters: str) -> dict[str, Any]:
        """Its one glyph is blank, so it can stand for any character."""
        count, advance = len(characters), round(1000 * FONT_ADVANCE)
        pairs = "".join(f"<{code:02x}> <{own.encode('utf-16-be').hex()}>\n" for code, own in enumerate(characters))
        to_unicode = (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Text def\n"
            f"1 begincodespacerange <00> <ff> endcodespacerange\n{count} beginbfchar\n{pairs}endbfchar\n"
            "endcmap CMapName currentdict /CMap defineresource pop end end"
        )
        return {
            "Type": "Font",
            "Subtype": "Type3",
            "FontBBox": [0, -250, advance, 950],
            "FontMatrix": [0.001, 0, 0, 0.001, 0, 0],
            "CharProcs": {"blank": self._store({}, b"%d 0 0 -250 %d 950 d1" % (advance, advance))},
            "Encoding": {"Differences": [0, *["blank"] * count]},
            "FirstChar": 0,
            "LastChar": count - 1,
            "Widths": [advance] * count,
            "ToUnicode": self._store({}, to_unicode.encode()),
        }


def _drawing(sheet: Printed, dynamics: Dynamics) -> Iterator[str]:
    for rule in sheet.rules:
        tips = path_text(rule.tips, np.array([2]), "%.3f %.3f m ", "%.3f %.3f l ")
        yield f"{_colour(bytes.fromhex(rule.colour[1:]))} RG {rule.width_mm:.3f} w {tips}S"
    crowding = sum(len(line.ink.xy) for line in sheet.lines) / FULL_PAGE_POINTS
    for block in sheet.blocks:
        step = round(block.page.pen_width_mm / STEPS_PER_PEN, 6)
        for track in block_tracks(block, dynamics):
            origin = track.xy.mean(0).round(2)
            yield f"q {_transform(step, 0, 0, step, *origin)}"
            for rgb, xy, ends in outlines(track, crowding, paper_under(sheet, track.xy)):
                steps = np.rint((xy - origin) / step).astype(np.int64)
                yield f"{_colour(rgb)} rg {path_text(steps, ends, '%d %d m ', '%d %d l ')}f"
            yield "Q"


def _transform(*matrix: float) -> str:
    return " ".join(np.format_float_positional(value, 6, trim="-") for value in matrix) + " cm"


def _colour(rgb: Iterable[int]) -> str:
    return " ".join(f"{part / 255:.3f}" for part in rgb)


def _object(value: Any) -> Any:
    """Plain data as pypdf holds it. Strings are names."""
    if isinstance(value, generic.PdfObject):
        return value
    if isinstance(value, dict):
        return generic.DictionaryObject({_object(key): _object(own) for key, own in value.items()})
    if isinstance(value, list):
        return generic.ArrayObject(map(_object, value))
    if isinstance(value, str):
        return generic.NameObject(f"/{value}")
    return generic.NumberObject(value) if isinstance(value, int) else generic.FloatObject(value)
