"""The letters of a shared hand: a style with no ink behind it, stored so that later versions can still write with it.

Every field is stored under its name. A later version ignores those that it has dropped, and gives new ones their
defaults. docs/hand-format.md describes the encoding.
"""

import io
from dataclasses import dataclass, fields, replace
from typing import Any

import msgspec
import numpy as np
from msgspec import msgpack

from inkpad.glyphs.codec import Shapes, Strokes
from inkpad.ink import geometry
from inkpad.runtime.models import Models
from inkpad.style.learning import make_style, writer_vector
from inkpad.style.style import Style, Templates
from inkpad.text.alphabet import OTHER

ARRAY_EXTENSION = 1


@dataclass(frozen=True)
class Letters:
    packed: bytes
    key: str  # Of the code and models that found them.

    @classmethod
    def of(cls, style: Style, key: str) -> "Letters":
        return cls(msgpack.encode(style, enc_hook=_pack_array), key)

    def style(self, models: Models, key: str) -> Style:
        """Under another key, the person's own letters and habits stay, and these models make the rest again."""
        table = msgpack.decode(self.packed, ext_hook=lambda _, content: np.load(io.BytesIO(content)))
        plain = Templates.of(Shapes(**_known(Shapes, table["templates"])))
        table["templates"] = vars(replace(plain, **_known(Templates, table["templates"])))
        style = msgspec.convert(table, Style, dec_hook=lambda _, array: array)
        return style if key == self.key else remade(style, models)


def remade(style: Style, models: Models, *more: Style) -> Style:
    """A style with the own letters of these styles, the habits of the first, and all else from the models."""
    own, drawings = [], list[Strokes]()
    for each in (style, *more):
        rows = each.templates[each.templates.own]
        own.append(replace(rows, drawing=np.where(rows.drawing < 0, -1, rows.drawing + len(drawings))))
        spans = zip(*geometry.runs(np.cumsum(each.strokes.first)), strict=True) if len(each.strokes) else ()
        drawings += [each.strokes[start:stop] for start, stop in spans]
    joined = Templates.join(own)
    made = make_style(writer_vector(joined[joined.token != OTHER], models), style.habits, models, own, drawings)
    return replace(
        style,
        writer=made.writer,
        writer_character=made.writer_character,
        templates=made.templates,
        strokes=made.strokes,
    )


def _known(table: type[Shapes], columns: dict[str, Any]) -> dict[str, Any]:
    return {column.name: columns[column.name] for column in fields(table) if column.name in columns}


def _pack_array(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    np.save(stream := io.BytesIO(), value, allow_pickle=False)
    return msgpack.Ext(ARRAY_EXTENSION, stream.getvalue())
