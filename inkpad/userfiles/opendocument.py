"""OpenDocument texts and spreadsheets. Their XML holds each text just as it is shown, so nothing is formatted here.

The libraries for them give comments as text and filtered rows as rows.
"""

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from inkpad.userfiles.sheets import MOST_COLUMNS, STRUCK, Sheet, SheetRow, filled

UNSEEN = {"annotation", "tracked-changes", "note", "title", "desc", "binary-data", "number", "forms"}
MOST_SPACES = 1000


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element, name: str, default: str = "") -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), default)


class OpenDocument:
    def __init__(self, content: bytes) -> None:
        self.root = fromstring(zipfile.ZipFile(io.BytesIO(content)).read("content.xml"))
        self.hidden, self.struck, self.numbered = set[str](), set[str](), set[str]()  # Names of styles.
        for style in self.root.iterfind("{*}automatic-styles/*"):
            name = _value(style, "name")
            if any(_value(own, "display") in ("none", "false") for own in style):
                self.hidden.add(name)
            if any(_value(own, "text-line-through-style", "none") != "none" for own in style):
                self.struck.add(name)
            if len(style) and _tag(style[0]) == "list-level-style-number":
                self.numbered.add(name)

    def text(self) -> str:
        return "".join(map(self._shown, self.root.iterfind("{*}body/{*}text")))

    def sheets(self) -> list[Sheet]:
        return [
            Sheet(_value(table, "name"), filled(self._rows(table)), _value(table, "style-name") in self.hidden)
            for table in self.root.iterfind("{*}body/{*}spreadsheet/{*}table")
        ]

    def _shown(self, element: Element, in_line: bool = False) -> str:
        tag, style = _tag(element), _value(element, "style-name")
        if tag in UNSEEN or (tag in ("p", "h", "span") and (style in self.hidden or style in self.struck)):
            return ""
        if tag in ("s", "tab", "line-break"):
            return {"s": " " * min(int(_value(element, "c", "1")), MOST_SPACES), "tab": "\t"}.get(tag, "\n")
        if tag == "list":
            marks = (f"{n}." if style in self.numbered else "•" for n in range(1, len(element) + 1))
            return "".join(f"{mark} {self._shown(item)}" for mark, item in zip(marks, element, strict=True))
        if tag == "table-row":
            return "\t".join(self._shown(cell).rstrip("\n") for cell in element) + "\n"
        if not (in_line or tag in ("p", "h")):
            return "".join(map(self._shown, element))
        inside = (element.text or "") + "".join(self._shown(own, True) + (own.tail or "") for own in element)
        return inside + "\n" * (tag in ("p", "h"))

    def _rows(self, table: Element) -> Iterator[SheetRow]:
        number, merged = 1, dict[int, tuple[int, str]]()  # By column: the last row that a cell covers, and its text.
        for row in table.iterfind(".//{*}table-row"):
            cells, doubts = list[str](), dict[int, str]()
            for cell in row:
                text = self._shown(cell).strip("\n")
                for _ in range(min(int(_value(cell, "number-columns-repeated", "1")), MOST_COLUMNS - len(cells))):
                    if _tag(cell) == "covered-table-cell":
                        last, above = merged.get(len(cells), (0, ""))
                        text = above if number <= last else ""
                    elif text:
                        merged[len(cells)] = number + int(_value(cell, "number-rows-spanned", "1")) - 1, text
                        if _value(cell, "style-name") in self.struck:
                            doubts[len(cells)] = STRUCK
                    cells.append(text)
            repeats, hidden = int(_value(row, "number-rows-repeated", "1")), _value(row, "visibility", "visible")
            if any(cells):
                yield from (SheetRow(number + n, cells, hidden != "visible", doubts) for n in range(repeats))
            number += repeats
